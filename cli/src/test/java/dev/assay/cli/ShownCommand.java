package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;

/** A command that the manual shows. It should exit 0, unless its comment says "exits N". */
record ShownCommand(String line) {
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
  private static final Pattern EXITS = Pattern.compile("# exits (\\d)");

  /** The commands of an {@code sh} block; none for any other block. */
  static List<ShownCommand> in(FencedCodeBlock block) {
    return block.getInfo().equals("sh")
        ? block
            .getLiteral()
            .replace("\\\n", " ")
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(ShownCommand::new)
            .toList()
        : List.of();
  }

  /** The words up to any comment, pipe or redirection, without variables that are set first. */
  private List<String> words() {
    return WORD.matcher(line)
        .results()
        .map(MatchResult::group)
        .dropWhile(word -> word.matches("[A-Z_]+=.*"))
        .takeWhile(word -> !word.matches("[#|&>].*"))
        .map(word -> word.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
        .toList();
  }

  boolean isAssay() {
    return words().stream().limit(1).anyMatch(word -> word.matches("(\\./)?assay"));
  }

  String[] arguments() {
    return words().stream().skip(1).toArray(String[]::new);
  }

  /** Runs it at a terminal, where the user types this, and gives its standard output. */
  String run(Project project, String typed) throws IOException, InterruptedException {
    Project.Result result =
        isAssay()
            ? project.typing(typed, arguments())
            : new Project.Result(
                project.launch(List.of("sh", "-c", line)).waitFor(), project.output(), "");
    int expected =
        EXITS.matcher(line).results().mapToInt(found -> Integer.parseInt(found.group(1))).sum();
    assertThat(result.code())
        .as("the exit code of `%s`, after:%n%s%s", line, result.out(), result.err())
        .isEqualTo(expected);
    return result.out();
  }
}
