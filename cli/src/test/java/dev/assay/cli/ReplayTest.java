package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplayTest extends ProjectTest {
  private void suite(String task, String wanted) {
    project.suite(
        "echo call >> $1/calls; echo '{\"word\": \"hi\"}'",
        "repeats: 2\ncases: [{id: a, task: "
            + task
            + ", checks: [{id: word, contains: "
            + wanted
            + "}, json-schema: {$schema: 'http://json-schema.org/draft-07/schema#', type:"
            + " object}]}]");
  }

  @Test
  void addsAGradeLeavesTheOldOneAndAgreesWithItself() {
    suite("Go", "hello");
    project.assay("run", ".").exits(1);
    suite("Go", "hi");
    Project.Result first = project.json("replay", "last").exits(0);
    Project.Result second = project.json("replay", "last").exits(0);
    assertThat(second.attempts()).isEqualTo(first.attempts());
    assertThat(
            List.of(
                first.at("/replay/changed"),
                second.at("/replay/changed"),
                second.at("/replay/modelCalls"),
                second.at("/spend/generation/calls")))
        .containsExactly("2", "0", "0", "2");
    assertThat(project.json("show", "last", "--grade", "1").each("/checks/0/status"))
        .containsOnly("failed");
    assertThat(project.assay("show", "last", "a").out())
        .contains("passed  word", "grade 1: word failed");
    assertThat(calls()).isEqualTo(2);
  }

  @Test
  void newChecksAreNotAppliedToAnswersToAnOldTask() {
    suite("Go", "hello");
    project.assay("run", ".").exits(1);
    suite("Stop", "hi");
    assertThat(project.assay("replay", "last").exits(1).err()).contains("the task has changed");
  }

  /** Java can start no process and open no socket without loading one of these classes. */
  @Slow
  @Test
  void startsNoProcessAndOpensNoSocket() throws Exception {
    String process = "java.lang.ProcessBuilder ";
    String[] network = {
      "sun.nio.ch.Net ",
      "java.net.Socket ",
      "sun.nio.ch.UnixDomainSockets ",
      "java.lang.foreign.Linker "
    };
    suite("Go", "hi");
    assertThat(classesLoadedBy("run", ".")).contains(process);
    assertThat(classesLoadedBy("replay", "last"))
        .contains("dev.assay.check.SchemaValidation ")
        .doesNotContain(process)
        .doesNotContain(network);
  }

  private String classesLoadedBy(String... arguments) throws Exception {
    Path log = project.home.resolve(arguments[0] + ".log");
    assertThat(project.start(List.of("-Xlog:class+load:file=" + log), arguments).waitFor())
        .isZero();
    return Project.read(log);
  }

  @Test
  void anEditedCheckWithNoIdCountsAsOneChange() {
    project.suite("echo hi", "cases: [{id: a, task: Go, checks: [contains: Hi]}]");
    project.assay("run", ".").exits(1);
    project.suite("echo hi", "cases: [{id: a, task: Go, checks: [contains: hi]}]");

    assertThat(project.json("replay", "last").exits(0).at("/replay/changed")).isEqualTo("1");
  }
}
