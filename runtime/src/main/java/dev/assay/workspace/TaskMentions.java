package dev.assay.workspace;

import static java.util.stream.Collectors.toSet;

import dev.assay.suite.Case;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which files a suite's tasks speak of, and so need. */
record TaskMentions(List<Case> cases) {
  /** Where requirements are kept, which a rubric may well quote. */
  private static final Pattern REQUIREMENTS =
      Pattern.compile(
          "(?i)(?<![a-z])(spec|requirement|test|doc|readme|issue|ticket)(?:ification)?s?(?![a-z])");

  /** Whether a task or its context speaks of a file or folder by this name. */
  boolean name(String name) {
    Pattern whole = Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])");
    return cases.stream()
        .anyMatch(
            c ->
                whole.matcher(c.task().text()).find()
                    || c.fixture().context().stream()
                        .anyMatch(quoted -> whole.matcher(quoted.path()).find()));
  }

  /** Whether a task speaks of "the spec" or "the tests", and this path looks like those. */
  boolean askFor(String path) {
    Set<String> kinds = kindsOfRequirements(path).collect(toSet());
    return cases.stream()
        .flatMap(c -> kindsOfRequirements(c.task().text()))
        .anyMatch(kinds::contains);
  }

  private static Stream<String> kindsOfRequirements(String text) {
    return REQUIREMENTS.matcher(text).results().map(kind -> kind.group(1).toLowerCase(Locale.ROOT));
  }
}
