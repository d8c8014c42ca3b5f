package dev.assay.compat;

import dev.assay.load.Value;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates the graders of {@code claude plugin eval}. */
final class PluginGraders {
  private final Translation out;
  private final Assertions assertions;
  private boolean readsFiles;

  PluginGraders(Translation out) {
    this.out = out;
    assertions = new Assertions(out, null);
  }

  boolean readsFiles() {
    return readsFiles;
  }

  void add(@Nullable String name, Value grader, String body) {
    String type = grader.get("type").text().orElse("");
    String arm = grader.get("arm").text().orElse("");
    // No baseline could meet these, so they are shown and not counted.
    boolean shownOnly =
        arm.equals("with-only")
            || (!arm.equals("both")
                && type.equals("tool_used")
                && grader.get("tool").text().orElse("").equals("Skill"));
    Object weight = shownOnly ? Integer.valueOf(0) : grader.get("weight");
    Value target = grader.get("target").orElse(grader.get("focus"));
    readsFiles |= type.equals("file_exists") || target.isMapping();
    String match = grader.get("match").text().orElse("contains");
    String words =
        grader.get(type.equals("regex") ? "pattern" : "criteria").text().orElse(body.strip());
    if (type.equals("llm") && !words.isEmpty()) {
      out.rubric(
          grader,
          name,
          target.isMapping()
              ? "In the file " + target.get("path").text().orElse("") + ": " + words
              : words,
          null,
          weight);
    } else if (type.equals("regex")
        && match.matches("(not_)?contains")
        && (target.isMapping() || target.text().orElse("last_message").equals("last_message"))) {
      String flags = grader.get("flags").text().orElse("").replaceAll("[^ims]", "");
      assertions.pattern(
          grader,
          name,
          match.startsWith("not") ? "not-matches" : "matches",
          (flags.isEmpty() ? "" : "(?" + flags + ")") + words,
          "file",
          target.get("path"),
          "weight",
          weight);
    } else if (type.equals("tool_used") && grader.get("tool").present()) {
      Value input = grader.get("input_match");
      out.check(
          grader,
          name,
          "tool-used",
          Translation.mapping(
              grader,
              "name",
              tool(grader.get("tool")),
              "min",
              grader.get("min"),
              "max",
              grader.get("max"),
              "arguments",
              input.present()
                  ? Translation.mapping(
                      input, "as-json", Translation.mapping(input, "matches", input))
                  : null),
          "weight",
          weight);
    } else if (type.equals("tool_order")
        && Stream.of("before", "after")
            .map(grader::get)
            .allMatch(side -> side.present() && !side.get("input_match").present())) {
      out.check(
          grader,
          name,
          "tool-order",
          List.of(tool(grader.get("before")), tool(grader.get("after"))),
          "weight",
          weight);
    } else if (type.equals("file_exists") && grader.get("path").present()) {
      out.check(
          grader,
          name,
          grader.get("exists").flag().orElse(true) ? "file-exists" : "not-file-exists",
          grader.get("path"),
          "weight",
          weight);
    } else {
      out.check(
          grader,
          name,
          "unsupported",
          Words.excerpt(grader.node().toJson() + " " + body, 300),
          "weight",
          weight);
    }
  }

  /** The name that every agent's call goes by, where there is one. */
  private static String tool(Value named) {
    String name = (named.isMapping() ? named.get("tool") : named).text().orElse("");
    return name.equals("Bash") ? "shell" : name.replaceFirst("^mcp__.+__", "");
  }
}
