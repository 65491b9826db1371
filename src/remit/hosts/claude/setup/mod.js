// Remit's mod. `remit init` writes it and `remit uninstall` removes it, so edits do not last.
// Hooks are not asked before a workflow starts an agent, and a mod is. It decides nothing itself:
// it sends the event to the hook's own command, and does as the answer says.
const COMMAND = "";

const starting = new Set();
const effortsOf = new Map(); // by agent: for each level that is too high, what to send instead

async function ask($, name, fields) {
  const stdin = JSON.stringify({
    hook_event_name: name,
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    ...fields,
  });
  const env = await $.process.hookEnv();
  const { stdout } = await $.process.run(["/bin/sh", "-c", COMMAND], { stdin, env });
  const answer = JSON.parse(stdout.trim() || "{}");
  if (answer.systemMessage) $.ui.log(answer.systemMessage);
  return answer.hookSpecificOutput ?? {};
}

export function register(on) {
  // Tells the hook that it may leave defaults to this. A nested client has another id.
  on("session.start", async ($, event, next) => {
    await $.env.set("REMIT_MOD", (await $.process.hookEnv()).CLAUDE_PID);
    return next(event);
  });

  on("agent.spawn", async ($, event, next) => {
    const { prompt, description, ...spawn } = event;
    const answer = await ask($, "RemitLaunching", { spawn });
    if (answer.permissionDecision === "deny") return { deny: answer.permissionDecisionReason };
    const { model, efforts = {} } = answer.updatedInput ?? {};
    const started = next(model ? { ...event, model } : event);
    const noted = started.catch(() => ({})).then(({ agentId }) => {
      const told = ask($, "RemitLaunched", { spawn, started: agentId, efforts });
      const ready = told.catch(() => {}).then(() => efforts);
      effortsOf.set(agentId ?? "", ready);
      starting.delete(noted);
      return { ready };
    });
    starting.add(noted);
    await (await noted).ready;
    return started;
  });

  // An agent's turn can begin before its spawn has been answered with its id.
  on("turn.start", async ($, event, next) => {
    if (event.agentId && !effortsOf.has(event.agentId)) await Promise.all(starting);
    return next(event);
  });

  on("turn.step", async function* ($, event, next) {
    const effort = (await effortsOf.get(event.agentId))?.[event.effort];
    return yield* next(effort ? { ...event, effort } : event);
  });
}
