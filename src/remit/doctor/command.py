"""The exact registered commands, run on sample calls and held against `decide`."""

import tempfile
from collections.abc import Iterator, Mapping

from remit.base.text import clip
from remit.decide import decide
from remit.doctor.setup import Setup, trial_context
from remit.hosts.installation import Registration, Sample, Trial
from remit.model.findings import Finding, fault, ok


def check(setup: Setup) -> Iterator[Finding]:
    return (try_out(one, setup, setup.environment) for one in setup.inspection.registrations())


def try_out(registration: Registration, setup: Setup, variables: Mapping[str, str]) -> Finding:
    name, context = f"The command in {setup.shown(registration.path)}", setup.context
    # A trial sees neither a pause nor a broken file's last good version.
    is_comparable = not (context.paused_until or context.policy.problems)
    with tempfile.TemporaryDirectory(prefix="remit-") as scratch:
        for sample in registration.samples(scratch, variables):
            if sample.host.locations.launch == context.locations.launch and not is_comparable:
                continue
            trial = sample.run()
            if trial.is_missing and registration.is_portable:
                effect = "denies every subagent" if trial.denial else "guards nothing"
                text = f"{name} finds no working `remit`, so it {effect}."
                return fault(text, "Put `remit` on PATH or in ~/.local/bin.")
            if trial.is_missing:
                text = f"{name} names an install that is gone or broken: it denies every subagent."
                return fault(text, registration.repair)
            if mistake := _mistake(sample, trial):
                failure = clip(f"{sample.name}: {mistake}", 400)
                return fault(f"{name} fails on {failure}.", registration.repair)
    return ok(f"{name} answers sample calls rightly.")


def _mistake(sample: Sample, trial: Trial) -> str | None:
    if trial.fault:
        return trial.fault.rstrip(" :.")
    must_deny = decide(sample.event, trial_context(sample.host)).denial
    if trial.denial is None:
        return "it lets it through" if must_deny else None
    return None if must_deny else f"it denies it: {trial.denial.rstrip('.')}"
