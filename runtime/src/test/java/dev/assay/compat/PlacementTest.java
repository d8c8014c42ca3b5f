package dev.assay.compat;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.value.FileTree;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Sum sales.csv.                      | evals/files/sales.csv                  | sales.csv
          Sum evals/files/sales.csv.          | evals/files/sales.csv                  | evals/files/sales.csv
          Sum ./data/sales.csv                | evals/files/sales.csv                  | data/sales.csv
          Sum skills/s/evals/files/a.csv      | evals/files/a.csv                      | skills/s/evals/files/a.csv
          请分析data/a.csv文件                   | evals/files/data/a.csv                 | data/a.csv
          Turn a.csv into out/a.csv           | evals/files/a.csv                      | a.csv
          Audit evals/fixtures/shop. Thanks.  | evals/fixtures/shop/src/a.js           | evals/fixtures/shop/src/a.js
          Look in src/                        | evals/files/p/src/a.js evals/files/p/b | src/a.js !b
          Fix src/a.js                        | evals/files/p/src/a.js evals/files/p/b | src/a.js !b
          Fix a.js                            | evals/files/p/src/a.js evals/files/p/b | !p/src/a.js !p/b
          Compare old/x.md with new/x.md      | files/old/x.md files/new/x.md          | old/x.md new/x.md
          Help me.                            | assets/log.md                          | !assets/log.md
          Clean it and save it to out/a.csv   | evals/files/a.csv                      | !a.csv
          Write docs/README.md                | p/README.md                            | !p/README.md
          Write tests according to docs/a.md  | evals/files/a.md                       | docs/a.md
          Sum 'my files/a.csv'                | evals/files/a.csv                      | !files/a.csv
          Read catalog.md                     | evals/files/log.md                     | !log.md
          Read /tmp/upload/log.md             | evals/files/log.md                     | !log.md
          Help me.                            | ../a/x.md ../b/x.md                    | !a/x.md !b/x.md
          """)
  void aFileIsWhereThePromptSaysOrIsAnnounced(String prompt, String listed, String placed) {
    List<String> files = List.of(listed.split(" ", -1));
    var placement = new Placement(prompt, files);
    assertThat(
            files.stream()
                .map(placement::target)
                .map(path -> (placement.names(path) ? "" : "!") + path))
        .containsExactly(placed.split(" ", -1));
  }

  @Test
  void noTwoFilesShareAPlace() {
    var random = new Random(13);
    List<String> parts = List.of("evals", "files", "a", "b", "src");
    Supplier<String> path =
        () ->
            random
                    .ints(random.nextInt(4), 0, parts.size())
                    .mapToObj(i -> parts.get(i) + "/")
                    .collect(joining())
                + "xy".charAt(random.nextInt(2))
                + ".md";
    for (int i = 0; i < 2000; i++) {
      List<String> files = Stream.generate(path).limit(4).distinct().toList();
      String prompt = "Read " + path.get() + " and " + path.get().replaceFirst("[xy]\\.md", "");
      assertThat(files.stream().map(new Placement(prompt, files)::target))
          .as("%s: %s", prompt, files)
          .doesNotHaveDuplicates()
          .allMatch(FileTree::staysInside);
    }
  }
}
