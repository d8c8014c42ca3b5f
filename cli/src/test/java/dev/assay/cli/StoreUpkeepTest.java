package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.store.Pruning;
import dev.assay.store.Store;
import dev.assay.testing.TestValues;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The order of runs, and what pruning may remove. */
class StoreUpkeepTest extends ProjectTest {
  @BeforeEach
  void writeSuite() {
    project.write(
        "assay.yaml",
        "agent: {type: scripted, script: {rules: [say: hi]}}\n"
            + "cases: [{task: a, checks: [contains: hi]}]");
  }

  private void age(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      all.forEach(path -> path.toFile().setLastModified(1000));
    }
  }

  @Test
  void lastIsTheRunThatWasLastStartedWhateverTheClockSaid() {
    project.clock = Clock.offset(Clock.systemUTC(), Duration.ofDays(400));
    String early = project.json("run", ".").exits(0).at("/run");
    project.clock = Clock.systemUTC();
    String late = project.json("run", ".").exits(0).at("/run");

    assertThat(project.json("show", "last").at("/run")).isEqualTo(late);
    assertThat(project.json("runs").json().findValuesAsText("run")).containsExactly(late, early);
  }

  @Test
  void aRunThatIsTakenUpWhileTheUserIsAskedStays() throws IOException {
    project.assay("run", ".").exits(0);
    Path folder = project.root.resolve(".assay");
    age(folder);
    Pruning listed = Pruning.of(TestValues.store(folder), Instant.now(), Duration.ofDays(1));
    assertThat(listed.runs()).hasSize(1);
    assertThat(project.json("run", ".").exits(0).each("/reused")).containsExactly("true");

    Pruning done = listed.carryOut(Instant.now(), Duration.ofDays(1));

    assertThat(done.runs()).isEmpty();
    assertThat(done.reused()).isEqualTo(listed.runs());
    project.assay("replay", "last").exits(0);
  }

  @Test
  void inTheUsersOwnFolderOnlyWhatAssayMadeIsRemovedOrWritten() throws IOException {
    List<Path> own =
        Stream.of(
                ".gitignore",
                "blobs/.gitignore",
                "blobs/ab/photo.jpg",
                "runs/notes.txt",
                "runs/20200101-000000-abcdef/mine.txt",
                "cache/x.json")
            .map(path -> project.write("data/" + path, "mine"))
            .toList();
    project.assay("run", ".", "--store", "data").exits(0);
    age(project.root.resolve("data"));

    assertThat(project.assay("runs", "--prune", "--yes", "--store", "data").exits(0).out())
        .contains("Removed 1 run");

    assertThat(own).allSatisfy(file -> assertThat(file).hasContent("mine"));
  }

  @Test
  void whatAKilledMergeOrImportLeftIsNamedAndPrunedUnlessItIsStillAtWork() throws IOException {
    String run = project.json("run", ".").exits(0).at("/run");
    Store store = TestValues.store(project.root.resolve(".assay"));
    var killed = new RunId("20200101-000000-aaaaaa");
    var working = new RunId("20200101-000000-bbbbbb");
    store.begin(killed).close();
    store.run(killed).copyRecordsOf(store.run(new RunId(run)));

    try (var _ = store.begin(working)) {
      assertThat(project.assay("runs").exits(0).err()).contains(killed.text(), "--prune");
      assertThat(
              project
                  .json("runs", "--prune")
                  .exits(0)
                  .json()
                  .path("removedUnfinished")
                  .valueStream()
                  .map(JsonNode::asText))
          .containsExactly(killed.text());
    }

    assertThat(store.unfinished()).containsExactly(working);
    project.assay("show", run).exits(0);
  }
}
