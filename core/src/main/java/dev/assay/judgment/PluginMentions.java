package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import dev.assay.suite.Plugin;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Takes out of a text what shows that a tool, subagent or file came with a plugin under test. What
 * they did stays, since it is part of the work.
 */
final class PluginMentions {
  private static final String COPY = "/" + Plugin.COPIES + "/";

  /** What Claude Code puts around a hook's reason for stopping a tool. */
  private static final Pattern HOOK_LABEL =
      Pattern.compile(
          "\\b\\w++:\\S++ hook (?:blocking )?error: (?:\\[.*?]: )?|\\s*This hook comes from the"
              + " \\S++ plugin\\.");

  private final boolean none;
  private final Pattern prefixes;
  private final Pattern named;

  PluginMentions(List<String> plugins) {
    none = plugins.isEmpty();
    String names = plugins.stream().map(Pattern::quote).collect(joining("|", "(?:", ")"));
    prefixes =
        Pattern.compile(
            String.join(
                "|",
                "(?<![\\w./-])(?:/[\\w.@+-]++)*?" + Pattern.quote(COPY) + names + "/?",
                "(?<=mcp__)plugin_" + names + "_",
                "(?<![\\w./-])(?:/|plugin:)?" + names + ":(?=\\p{L})"));
    named =
        Pattern.compile("(?i)(?:\\b(t)he\\h)?[`*\"']*(?<![\\w-])" + names + "[`*\"']*\\hplugin\\b");
  }

  /** Whether the text has a path in the attempt's copy of the plugin. */
  boolean pointsAtCopy(String text) {
    return !none && text.contains(COPY);
  }

  String withoutHookLabels(String result) {
    return none ? result : HOOK_LABEL.matcher(result).replaceAll("");
  }

  String removedFrom(String text) {
    return none
        ? text
        : named
            .matcher(prefixes.matcher(text).replaceAll(""))
            .replaceAll(found -> ("T".equals(found.group(1)) ? "The" : "the") + " usual approach");
  }
}
