package dev.assay.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.Criteria;
import dev.assay.testing.FakeEvidence;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IgnoreRulesTest {
  private static final List<String> RULES =
      """
      build/|build|/build|!build|!build/|build/*|build/**|!build/keep.log|*.log|!keep.log|!*.log|\
      /*.log|**/build|**/src/*.c|src/**/a.c|src/*|!src/|/*|*|!*/|a.[ch]|a.[!c]|?.c|*.{c,h}|\\#x|#x|\
      \\!x|a b|a.c  | a.c|scripts/build|src/build/|**/build/**|[[:upper:]]*|*/|src/**/|**\
      """
          .transform(all -> List.of(all.split("\\|", -1)));

  private static final List<String> PATHS =
      List.of(
          "build/a.c",
          "build/keep.log",
          "build/x/a.h",
          "scripts/build",
          "src/build/a.c",
          "src/a.c",
          "src/x/a.c",
          "src/x.log",
          "src/keep.log",
          "a.c",
          "a.h",
          "x.log",
          "#x",
          "!x",
          "a b",
          "B.c");

  @TempDir Path folder;

  @Test
  void aRuleForFoldersDoesNotHideAFile() {
    FakeEvidence evidence =
        FakeEvidence.answer("").given("scripts/build", "a").wrote("scripts/build", "b");
    evidence.wrote("build/x", "").wrote("x.tmp", "").wrote("out", "").wrote("cafe\u0301", "");
    assertThat(
            IgnoreRules.without(
                new Criteria.Ignore(List.of("build/", "*.{log,tmp}", "./out", "café")), evidence))
        .extracting(Change::path)
        .containsExactly("scripts/build");
  }

  /** Each project has a .gitignore of random rules, and another in src. */
  @Test
  void ignoresWhatGitDoes() throws Exception {
    var random = new Random(17);
    var byProject = new LinkedHashMap<String, List<String>>();
    var paths = new ArrayList<String>();
    var rules = new LinkedHashMap<String, List<String>>();
    for (int i = 0; i < 200; i++) {
      String project = "p" + i + "/";
      FakeEvidence evidence = FakeEvidence.answer("");
      Files.createDirectories(folder.resolve(project + "src"));
      for (String file : List.of(".gitignore", "src/.gitignore")) {
        List<String> lines =
            random.ints(1 + random.nextInt(3), 0, RULES.size()).mapToObj(RULES::get).toList();
        String text = String.join(i % 2 == 0 ? "\n" : "\r\n", lines);
        Files.writeString(folder.resolve(project + file), text);
        evidence.given(file, text);
        rules.put(project + file, lines);
      }
      PATHS.forEach(path -> evidence.wrote(path, ""));
      PATHS.forEach(path -> paths.add(project + path));
      byProject.put(
          project, IgnoreRules.without(null, evidence).stream().map(Change::path).toList());
    }
    git("", "init", "--quiet");
    List<String> ignored = git(String.join("\n", paths), "check-ignore", "--stdin");
    assertThat(ignored).hasSizeBetween(paths.size() / 10, paths.size() * 9 / 10);
    byProject.forEach(
        (project, counted) ->
            assertThat(counted)
                .as(
                    "%s %s",
                    rules.get(project + ".gitignore"), rules.get(project + "src/.gitignore"))
                .containsExactlyInAnyOrderElementsOf(
                    PATHS.stream().filter(path -> !ignored.contains(project + path)).toList()));
  }

  private List<String> git(String input, String... arguments) throws Exception {
    var builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
    Process git = builder.start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).isZero();
    return output.lines().toList();
  }
}
