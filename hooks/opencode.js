// Installed by reflect-tui. It only passes OpenCode's events to the Python hook, and the answers back.
import { execFile, spawnSync } from "node:child_process"

const { hook, reflect, store } = __INSTALL__
const GUARDED = new Set(["bash", "read", "edit", "multiedit", "write", "patch", "apply_patch"])
const COMPACTION_NOTE = "[reflect] The user's corrections are kept by reflect-tui, and approved rules return after this summary."

class Denial extends Error {}

export const Reflect = async ({ client, directory }) => {
  if (process.env.REFLECT_JUDGE === "1") return {}
  const sessions = new Map()
  const running = new Map() // Calls begun in this process: a fork replays old ones.
  const hints = new Map() // By call. They join each request and are never stored.

  // Synchronous, because OpenCode drops pending work when it exits.
  const send = (session, hook_event_name, fields = {}) => {
    const input = JSON.stringify({ hook_event_name, cwd: directory, ...session.ids, ...fields })
    const { stdout } = spawnSync(hook[0], hook.slice(1), { input, encoding: "utf8", timeout: 5000 })
    const answer = JSON.parse(stdout || "{}")
    if (answer.systemMessage)
      client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } }).catch(() => {})
    return answer.hookSpecificOutput ?? {}
  }

  const open = (session, source) => {
    session.brief = send(session, session.ids.agent_id ? "SubagentStart" : "SessionStart", { source }).additionalContext
  }

  const meet = async (id, agent) => {
    if (sessions.has(id)) return sessions.get(id)
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    const top = parent && (await meet(parent)).ids.session_id
    if (!sessions.has(id)) {
      const ids = top ? { session_id: top, agent_id: id, agent_type: agent ?? "general" } : { session_id: id }
      sessions.set(id, { ids, reply: new Map() })
      open(sessions.get(id), "startup")
    }
    return sessions.get(id)
  }

  const hint = (call, text) => text && hints.set(call, [hints.get(call), text].filter(Boolean).join("\n\n"))

  const finish = (call, state) => {
    const { session, fields } = running.get(call) ?? {}
    if (running.delete(call)) hint(call, send(session, "PostToolUse", { ...fields, state }).additionalContext)
  }

  const onPart = (session, part) => {
    if (part.type === "tool" && part.state.status === "error") finish(part.callID, part.state)
    if (part.type !== "text" || !part.time || !session.busy || part.messageID === session.summary) return
    if (part.messageID !== session.message) session.reply.clear()
    session.message = part.messageID
    session.reply.set(part.id, part.text)
  }

  const endTurn = (session) => {
    if (!session.busy) return
    session.busy = false
    const last_assistant_message = [...session.reply.values()].join("\n")
    send(session, session.ids.agent_id ? "SubagentStop" : "Stop", { last_assistant_message })
  }

  const hooks = {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = await meet(sessionID, message.agent)
      session.busy = true
      session.reply.clear()
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n")
      const text = send(session, "UserPromptSubmit", { prompt }).additionalContext
      if (text)
        parts.push({ id: `${parts.at(-1).id}r`, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },
    "experimental.chat.system.transform": ({ sessionID }, { system }) => {
      const brief = sessions.get(sessionID)?.brief
      // Some providers refuse a second system message.
      if (brief) system.push([system.pop(), brief].filter(Boolean).join("\n\n"))
    },
    "experimental.chat.messages.transform": (_, { messages }) => {
      for (const { type, callID, state } of messages.flatMap((message) => message.parts)) {
        if (type !== "tool") continue
        if (state.status === "error") finish(callID, state)
        const [field, text] = [state.status === "error" ? "error" : "output", hints.get(callID)]
        if (text && !state[field]?.includes(text)) state[field] = `${state[field] ?? ""}\n\n${text}`
      }
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const session = await meet(sessionID)
      const fields = { tool_name: tool, tool_input: args, tool_use_id: callID }
      session.reply.clear()
      running.set(callID, { session, fields })
      if (!GUARDED.has(tool)) return
      const answer = send(session, "PreToolUse", fields)
      if (answer.permissionDecision === "deny") throw new Denial(answer.permissionDecisionReason)
      hint(callID, answer.additionalContext)
    },
    "tool.execute.after": ({ callID }, result) =>
      finish(callID, { status: "completed", output: result?.output, metadata: result?.metadata }),
    "experimental.session.compacting": async ({ sessionID }, { context }) => {
      send(await meet(sessionID), "PreCompact")
      context.push(COMPACTION_NOTE)
    },
    event: ({ event: { type, properties } }) => {
      const session = sessions.get(properties?.sessionID)
      if (!session) return
      if (type === "message.part.updated") onPart(session, properties.part)
      if (type === "message.updated" && properties.info.summary === true) session.summary = properties.info.id
      if (type === "session.compacted") open(session, "compact")
      if (type === "session.idle") endTurn(session)
    },
    dispose: () => {
      for (const session of sessions.values()) {
        endTurn(session)
        if (!session.ids.agent_id) send(session, "SessionEnd", { reason: "exit" })
      }
    },
  }

  // A throw would end the user's turn.
  const harmless = (step) => async (...values) => {
    try {
      await step(...values)
    } catch (error) {
      if (error instanceof Denial) throw error
      const input = JSON.stringify({ hook_event_name: "Fault", session_id: "plugin", cwd: directory, error: `${error}` })
      spawnSync(hook[0], hook.slice(1), { input, timeout: 5000 })
    }
  }

  const tool = (name, description, args) => ({
    description,
    args,
    execute: (values) =>
      new Promise((resolve) => {
        const options = { cwd: directory, env: { REFLECT_HOME: store, ...process.env, OPENCODE: "1" } }
        const words = [...reflect.slice(1), "agent-tool", name, JSON.stringify(values)]
        execFile(reflect[0], words, options, (error, stdout, stderr) => resolve(stdout || stderr || `${error}`))
      }),
  })

  return {
    ...Object.fromEntries(Object.entries(hooks).map(([name, step]) => [name, harmless(step)])),
    tool: {
      reflect_queue: tool("queue", "Read, count or clear the learnings that await the user's review. Only when asked.", {
        action: { type: "string", enum: ["read", "count", "clear"] },
      }),
      reflect_scan: tool("scan", "Find the user's corrections in past OpenCode sessions. Only when asked.", {
        historyDays: { type: ["integer", "null"], description: "Scan this many days. Null if sessionId is given." },
        sessionId: { type: ["string", "null"], description: "Scan one session. Null if historyDays is given." },
        limit: { type: ["integer", "null"], description: "The most sessions: 5 by default, 20 at most." },
        includeToolRejections: { type: ["boolean", "null"], description: "Include reasons for refused tool calls." },
      }),
    },
  }
}
