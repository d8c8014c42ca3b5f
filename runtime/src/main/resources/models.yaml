# Aliases, the id that each agent is given for them, and list prices in US dollars for a million
# tokens. The prices are those of 2026, for the lowest tier of prompt size.
haiku:
  spellings: [claude-haiku, haiku-latest]
  ids: {claude: haiku, anthropic: claude-haiku-5-5, opencode: anthropic/claude-haiku-5-5}
  price: {input: 0.1, output: 0.5, cache-read: 0.01, cache-write: 0.125}
sonnet:
  spellings: [claude-sonnet, sonnet-latest]
  ids: {claude: sonnet, anthropic: claude-sonnet-5-6, opencode: anthropic/claude-sonnet-5-6}
  price: {input: 2, output: 10, cache-read: 0.1, cache-write: 2.5}
opus:
  spellings: [claude-opus, opus-latest]
  ids: {claude: opus, anthropic: claude-opus-5-6, opencode: anthropic/claude-opus-5-6}
  price: {input: 4, output: 20, cache-read: 0.2, cache-write: 5}
4o:
  spellings: [gpt-4o]
  ids: {openai: gpt-4o, codex: gpt-4o, opencode: openai/gpt-4o}
  price: {input: 2.5, output: 10, cache-read: 1.25}
4o-mini:
  spellings: [gpt-4o-mini]
  ids: {openai: gpt-4o-mini, codex: gpt-4o-mini, opencode: openai/gpt-4o-mini}
  price: {input: 0.15, output: 0.6, cache-read: 0.075}
gemini-pro:
  ids: {google: gemini-2.5-pro, gemini: gemini-2.5-pro, opencode: google/gemini-2.5-pro}
  price: {input: 1.25, output: 10, cache-read: 0.125}
gemini-flash:
  ids: {google: gemini-2.5-flash, gemini: gemini-2.5-flash, opencode: google/gemini-2.5-flash}
  price: {input: 0.3, output: 2.5, cache-read: 0.03}
