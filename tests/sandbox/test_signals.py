import signal
import subprocess

from remit.sandbox.signals import relay_signals


def test_a_signal_that_comes_while_the_group_is_set_is_passed_on():
    class Interrupted(list):
        def copy(self):
            early = list(self)
            signal.raise_signal(signal.SIGUSR1)
            return early

    with relay_signals() as relay, subprocess.Popen(["sleep", "20"], process_group=0) as command:
        relay.received = Interrupted()
        relay.deliver_to(command.pid)
        assert command.wait() == -signal.SIGUSR1
