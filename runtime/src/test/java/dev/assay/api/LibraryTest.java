package dev.assay.api;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.attempt.Outcome;
import dev.assay.authoring.Authoring;
import dev.assay.compare.Progress;
import dev.assay.compare.RunResult;
import dev.assay.plan.Forecast;
import dev.assay.report.RunReport;
import dev.assay.testing.Outside;
import dev.assay.value.AttemptId;
import dev.assay.value.NextStep;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Assay as another Java program uses it. */
class LibraryTest {
  @TempDir Path project;
  @TempDir Path tmp;
  private Settings settings;

  @BeforeEach
  void writeSuite() throws IOException {
    settings = Settings.of(project, Map.of("TMPDIR", tmp.toString()));
    Files.writeString(project.resolve("prompt.md"), "Say Ahoy.");
    writeSuite("");
  }

  private void writeSuite(String more) throws IOException {
    Files.writeString(
        project.resolve("assay.yaml"),
        """
        prompt: prompt.md
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}]}}
        repeats: 2
        cases: [{id: a, task: One}, {id: b, task: Two}]
        defaults: {checks: [contains: good]%s}
        """
            .formatted(more));
  }

  private Assay open(Listener listener) {
    return Assay.open(settings, listener, Approvals.READ_ONLY);
  }

  private static RunRequest.Builder request() {
    return RunRequest.of(Path.of("."));
  }

  @Test
  void twoRunsGoAtOnceOnOneStoreAndOneHistory() throws Exception {
    // Each of the two runs has one attempt under way, and waits here for the other's.
    var together = new CyclicBarrier(2);
    var met = new AtomicInteger();
    var listener =
        new Listener() {
          @Override
          public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
            try {
              together.await(20, SECONDS);
              met.incrementAndGet();
            } catch (Exception e) {
              throw new IllegalStateException(e);
            }
          }
        };
    try (Assay assay = open(listener);
        var threads = Executors.newFixedThreadPool(2)) {
      Callable<RunReport> run =
          () -> assay.execute(assay.plan(request().record(true).parallel(1).build()));
      List<RunReport> reports = new ArrayList<>();
      for (var future : threads.invokeAll(List.of(run, run))) {
        reports.add(future.get());
      }
      assertThat(met).hasValue(16);
      assertThat(reports).extracting(RunReport::run).doesNotHaveDuplicates();
      for (RunReport report : reports) {
        assertThat(report.passed()).isTrue();
        assertThat(assay.run(report.run().text()).report().attempts()).hasSize(8);
      }
      assertThat(assay.suites().history(Path.of(".")).lines()).hasSize(2);
    }
    assertThat(tmp).isEmptyDirectory();
  }

  @Test
  void aRunUnderWayCanBeReadAndNotChanged() throws IOException {
    List<String> seen = new ArrayList<>();
    var listener =
        new Listener() {
          @Override
          public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
            try (Assay other = open(Listener.SILENT)) {
              Run run = other.run("last");
              seen.add("read " + run.report().attempts().size());
              run.replay();
            } catch (IOException | ProblemException e) {
              seen.add(e.getMessage());
            }
          }
        };
    try (Assay assay = open(listener)) {
      assay.execute(assay.plan(request().ids(List.of("a")).repeats(1).parallel(1).build()));
      // The second refusal shows that the first did not release the lock.
      assertThat(seen)
          .satisfiesExactly(
              one -> assertThat(one).isEqualTo("read 1"),
              one -> assertThat(one).contains("is working on"),
              one -> assertThat(one).isEqualTo("read 2"),
              one -> assertThat(one).contains("is working on"));
      assertThat(assay.run("last").replay().attempts()).hasSize(2);
    }
  }

  @Test
  void aListenerThatFailsCostsNoAttempt() throws IOException {
    var calls = new AtomicInteger();
    var listener =
        new Listener() {
          @Override
          public void planned(Forecast forecast) {
            throw new IllegalStateException("broken " + calls.incrementAndGet());
          }

          @Override
          public void progress(Progress progress) {
            throw new AssertionError("broken " + calls.incrementAndGet());
          }
        };
    try (Assay assay = open(listener)) {
      RunReport report = assay.execute(assay.plan(request().build()));
      assertThat(report.passed()).isTrue();
      assertThat(report.attempts()).hasSize(8);
      assertThat(calls).hasValueGreaterThan(8);
    }
  }

  @Test
  void aPlanIsExecutedOnceAndOneThatIsNotLeavesNothing() throws IOException {
    try (Assay assay = open(Listener.SILENT)) {
      assertThat(assay.plan(request().build()).forecast().plan().slots()).hasSize(8);
      PlannedRun plan = assay.plan(request().build());
      assay.execute(plan);
      assertThatThrownBy(() -> assay.execute(plan)).hasMessageContaining("has been executed");
      assertThat(assay.runs().list(10).reports()).hasSize(1);
    }
    assertThat(tmp).isEmptyDirectory();
  }

  @Test
  void neitherASecondExecutionNorClosingHarmsARunUnderWay() throws IOException {
    var misuse = new AtomicReference<Callable<?>>();
    List<Exception> refusals = new ArrayList<>();
    var listener =
        new Listener() {
          @Override
          public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
            try {
              misuse.get().call();
            } catch (Exception e) {
              refusals.add(e);
            }
          }
        };
    Assay assay = open(listener);
    PlannedRun plan = assay.plan(request().parallel(1).build());
    misuse.set(
        () -> {
          plan.close();
          assay.close();
          assertThat(tmp).isNotEmptyDirectory();
          return assay.execute(plan);
        });
    assertThat(assay.execute(plan).passed()).isTrue();
    assertThat(refusals).hasSize(8).hasOnlyElementsOfType(IllegalStateException.class);
    assertThat(tmp).isEmptyDirectory();
  }

  @Test
  void anOperationThatPlansItsOwnRunsRefusesOptionsThatWouldChangeThem() throws IOException {
    Files.writeString(project.resolve("prompt.md"), "## One\n\nSay Ahoy.\n\n## Two\n\nBe kind.\n");
    try (Assay assay = open(Listener.SILENT)) {
      for (RunRequest.Builder request :
          List.of(request().record(true), request().against("HEAD"), request().ids(List.of("a")))) {
        assertThatThrownBy(() -> new Authoring(assay).ablate(request.build()))
            .isInstanceOf(ProblemException.class)
            .hasMessageContaining("the request cannot set");
      }
      assertThat(assay.runs().list(10).reports()).isEmpty();
    }
  }

  @Test
  void mistakesAreThrownTogetherWithTheirPlaces() throws IOException {
    writeSuite(", timout: 5m, fixture: nowhere");
    try (Assay assay = open(Listener.SILENT)) {
      assertThatThrownBy(() -> assay.plan(request().build()))
          .isInstanceOfSatisfying(
              ProblemException.class,
              thrown ->
                  assertThat(thrown.problems())
                      .anyMatch(problem -> problem.message().contains("timout"))
                      .allMatch(problem -> problem.position().line() == 5));
    }
    assertThatThrownBy(() -> request().repeats(0).build()).isInstanceOf(ProblemException.class);
  }

  @Test
  void anAgentWritesOnlyWithApproval() throws IOException {
    Files.writeString(
        project.resolve("assay.yaml"),
        """
        agent: {type: command, command: [%s, -c, 'echo hi > a.txt']}
        repeats: 1
        cases: [{task: Go, access: write, checks: [file-exists: a.txt]}]
        """
            .formatted(Outside.program("sh")));
    List<Question.Kind> asked = new ArrayList<>();
    for (Approvals refusing :
        List.of(Approvals.READ_ONLY, Approvals.READ_ONLY.asking(one -> !asked.add(one.kind())))) {
      try (Assay assay = Assay.open(settings, Listener.SILENT, refusing)) {
        assertThatThrownBy(() -> assay.execute(assay.plan(request().build())))
            .isInstanceOf(ProblemException.class);
        assertThat(assay.runs().list(10).reports()).isEmpty();
      }
    }
    assertThat(asked).containsExactly(Question.Kind.WRITE_ACCESS);
    try (Assay assay = Assay.open(settings, Listener.SILENT, Approvals.WRITE)) {
      assertThat(assay.execute(assay.plan(request().build())).passed()).isTrue();
    }
  }

  @Test
  void aCancelledRunSaysAsDataHowToGoOn() throws IOException {
    var cancelled = new AtomicBoolean();
    settings = settings.cancelledWhen(cancelled::get);
    var listener =
        new Listener() {
          @Override
          public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
            cancelled.set(true);
          }
        };
    RunReport stopped;
    try (Assay assay = open(listener)) {
      stopped = assay.execute(assay.plan(request().parallel(1).build()));
    }
    assertThat(stopped.status()).isEqualTo(RunResult.Status.NO_RESULT);
    assertThat(stopped.unrun()).hasSize(7);
    NextStep next = stopped.problems().getFirst().next().getFirst();
    assertThat(next.command()).isEqualTo(NextStep.Command.RESUME);

    cancelled.set(false);
    try (Assay assay = open(Listener.SILENT)) {
      RunReport whole =
          assay.run(next.run().text()).resume(Limits.UNCHANGED, WorkOptions.AS_PLANNED);
      assertThat(whole.passed()).isTrue();
      assertThat(whole.spend().generation().calls()).isEqualTo(8);
    }
  }

  @Test
  void theExampleInTheManualIsTheOneThatIsTested() throws IOException {
    String source =
        Files.readString(
            Outside.HOME.resolve("runtime/src/test/java/example/ReleaseNotesTest.java"));
    assertThat(Outside.HOME.resolve("docs/api.md"))
        .content()
        .contains(source.substring(source.indexOf("class ")));
    assertThat(source).doesNotContainPattern("dev\\.assay\\.(?!api\\.)");
  }
}
