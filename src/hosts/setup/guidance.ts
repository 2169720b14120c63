// What agents are told. The section is in every prompt, so it says only what changes what an agent does.

export const SECTION = `## Working beside other agents (cosm)

Others may be changing this code while you do. cosm keeps you apart by symbol: a function, a method, a class.

- Edit files with your usual edit tool. A hook leases the symbols that you touch until your turn ends, and records each edit.
- If an edit is refused, another agent holds that symbol. Do other work first, or wait with cosm's \`lease\` tool. Then read
  the file again. Never go round a lease through the shell, and never break one.
- cosm's tools \`search\`, \`context\` and \`impact\` find a symbol, what is needed to change it, and what uses it. Check \`impact\`
  before you change a signature. In a shell they are \`cosm search\`, \`cosm context\` and \`cosm impact\`.
- After a generator or a formatter has changed files, record just those: \`cosm commit PATH... -m "why"\`.`;

export const SKILLS: Readonly<Record<string, string>> = {
  "cosm-change": `---
name: cosm-change
description: Change code that other code depends on, in a project that uses cosm. Use before changing a signature, renaming, moving or deleting a symbol, or when looking for what calls something.
---

# Changing code through cosm

Each step is an MCP tool of the \`cosm\` server, and a command. A symbol is named by its address, \`src/cart.ts#Cart.total\`, or
by any end of that which is unique, such as \`Cart.total\`.

1. Find it: \`cosm search "order total"\`, or \`cosm outline src/cart.ts\` for one file.
2. Read it: \`cosm context Cart.total\` gives its source, what it uses and how it is called. That is usually all you need.
3. See what may break: \`cosm impact Cart.total\`. Check each \`likely\` use yourself; the others are certain.
4. If several symbols must change together, lease them in one request, so that you are not stopped halfway:
   \`cosm lease acquire Cart.total checkout --ttl 600 -m "Add a currency"\`.
5. Make the change with your usual edit tool, or with cosm's \`edit\` (one symbol) or \`apply\` (several, all or none).
   To rename, use \`cosm rename Cart.total sum\`, which changes the uses and imports too. To move:
   \`cosm move total src/sums.ts\`.
6. Mend the uses that cosm lists after the edit, then run the tests that \`cosm affected-tests Cart.total\` names.
7. \`cosm status\` shows what is unrecorded. Some of it may be another agent's: commit only your own, by path or symbol.`,

  "cosm-blocked": `---
name: cosm-blocked
description: What to do when cosm refuses an edit or a command as locked by another agent, stale, in conflict or breaking a contract, or says that an edit is not recorded yet.
---

# When cosm refuses

A refusal changes nothing. It says who is in the way and why.

| It says | Do this |
|---|---|
| \`locked by NAME until TIME\` | Do the parts of your task that do not touch that symbol. Then wait: \`cosm lease acquire ADDRESS --wait 60 --ttl 600\`. Read the symbol again, since the holder has probably changed it, and redo the edit. |
| \`has been changed since you read it\`, \`has changed\`, \`would undo\` | Read it again, and make your change to the new text. Keep the other agent's change. \`cosm log ADDRESS\` says what that was for. |
| \`Not recorded yet\` | Your edit is on disk. Mend what it names, and it is recorded with that edit. |
| \`Conflict\` | See both sides with \`cosm diff\`, edit the file so that it does what both meant, then \`cosm commit PATH -m "why"\`. |
| A use that no longer fits | Another agent changed what you call. \`cosm show ADDRESS\` has its new form; change your use to fit. |

- Ask for all the symbols that you need in one request. Two agents that each hold half wait for each other.
- \`cosm lease list\` shows who holds what. Your leases end with your turn; \`cosm lease release\` ends them sooner.
- If you are still blocked after waiting twice, stop and tell the user who holds what.
- Never change a held symbol through the shell, run \`cosm lease break\`, or act under another agent's name.`,
};
