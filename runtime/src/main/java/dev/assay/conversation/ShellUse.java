package dev.assay.conversation;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What an agent's shell command does, as far as its first words tell. */
enum ShellUse {
  /** No more than a tool for reading files could do. */
  READS_FILES,
  /** Asks git, which needs a shell and changes no file. */
  READS_GIT,
  OTHER;

  private static final Pattern FILES =
      Pattern.compile("(?s)(?:cat|ls|pwd|rg|grep|head|tail|wc|nl|tree|cd|sed -n|find)(?:\\s.*)?|");
  private static final Pattern GIT =
      Pattern.compile("(?s)git (?:status|diff|log|show|blame|grep|ls-files|rev-parse)(?:\\s.*)?");
  private static final Pattern WRITES =
      Pattern.compile(
          "(?<!2)>|2>(?!&1|\\h*/dev/null)|\\$\\(|`|\\s-(?:exec|delete|fprint|-output|-in-place)|sed"
              + " .*\\s-i");

  static ShellUse of(String command) {
    List<String> others =
        Arrays.stream(command.replace("2>&1", "").split("[|;&\\n]", -1))
            .map(String::strip)
            .filter(part -> !FILES.matcher(part).matches())
            .toList();
    if (WRITES.matcher(command).find() || !others.stream().allMatch(GIT.asMatchPredicate())) {
      return OTHER;
    }
    return others.isEmpty() ? READS_FILES : READS_GIT;
  }
}
