package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One plan on several machines. */
class ShardTest extends ProjectTest {
  @BeforeEach
  void writeSuite() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write("fixture/a.txt", "a");
    project.write(
        "assay.yaml",
        "skill: greeter\n"
            + "agent: {type: scripted, script: {rules: [{guidance: Ahoy, chance: 0.8, say: good,"
            + " otherwise: {say: bad}}]}}\n"
            + "defaults: {fixture: fixture, checks: [contains: good]}\n"
            + "cases: "
            + IntStream.range(0, 8).mapToObj(i -> "task: t" + i).toList());
  }

  private Project.Result shard(int index, String store) {
    return project
        .json("run", ".", "--seed", "5", "--shard", index + "/3", "--store", store)
        .exits(0);
  }

  @Slow
  @Test
  void threeShardsMergedAreOneRun() {
    for (int index : List.of(1, 2, 3)) {
      Project.Result shard = shard(index, "s" + index);
      assertThat(
              Stream.of(
                      "/comparisons/0/theseCases/verdict", "/gate/blocked", "/gate/state", "/shard")
                  .map(shard::at))
          .containsExactly("null", "null", "deferred", index + "/3");
    }
    Project.Result merged = project.json("merge", "s3", "s1", "s2").exits(0);
    Project.Result whole = project.json("run", ".", "--seed", "5", "--store", "whole").exits(0);
    for (String key : List.of("/id", "/score")) {
      assertThat(merged.each(key)).hasSize(48).isEqualTo(whole.each(key));
    }
    for (String key :
        List.of("/comparisons/0/theseCases", "/comparisons/0/similarCases", "/gate")) {
      assertThat(merged.json().at(key)).isNotEmpty().isEqualTo(whole.json().at(key));
    }
    project.assay("show", "last", merged.at("/attempts/0/id"), "--restore", "restored").exits(0);
    assertThat(project.root.resolve("restored/a.txt")).hasContent("a");
  }

  @Test
  void mergeRefusesGapsOverlapsDamageAndOtherPlans() throws IOException {
    shard(1, "a");
    shard(2, "a");
    shard(2, "again");
    Files.writeString(Path.of(shard(3, "damaged").at("/attempts/0/path"), "answer.md"), "edited");
    project.skill("greeter", "", "Say Ahoy twice.");
    shard(3, "other");
    assertThat(project.assay("merge", "a").exits(2).err()).contains("no verdict without shard 3/3");
    Map.of(
            "again",
            "both are shard 2/3",
            "damaged",
            "does not match its seal",
            "other",
            "different plans",
            "nowhere",
            "there is no folder")
        .forEach(
            (store, cause) ->
                assertThat(project.assay("merge", "a", store).exits(2).err()).contains(cause));
    assertThat(project.root.resolve(".assay")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0/3", "4/3", "x", "1/9", "1/2 --until-decided", "1/2 --record"})
  void aShardThatCannotWorkIsRefused(String options) {
    assertThat(project.assay(("run . --shard " + options).split(" ", -1)).exits(2).err())
        .contains("shard");
  }

  @Test
  void aMergedRunKeepsTheShardsCaps() {
    shard(1, "a");
    for (String shard : List.of("2/3", "3/3")) {
      project
          .assay(
              "run", ".", "--seed", "5", "--shard", shard, "--store", "a", "--max-attempts", "11")
          .exits(2);
    }
    project.assay("merge", "a").exits(2);
    assertThat(project.assay("resume", "last").exits(2).err()).contains("--max-attempts is 22");
  }
}
