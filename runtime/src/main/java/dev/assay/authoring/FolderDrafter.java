package dev.assay.authoring;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Failures;
import dev.assay.api.Question;
import dev.assay.api.RunRequest;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.authoring.FolderDrafts.Row;
import dev.assay.authoring.FolderDrafts.State;
import dev.assay.files.Disk;
import dev.assay.report.SuiteProblems;
import dev.assay.session.FolderContents;
import dev.assay.session.ProcessContext;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drafts cases for each skill of a folder that has none, and saves them skill by skill. */
final class FolderDrafter implements AutoCloseable {
  /** So many calls that fail in a row show that the cause is not in the skills. */
  private static final int MOST_FAILURES_IN_A_ROW = 3;

  private static final String AGAIN = "What was drafted is saved, and is not paid for again.";

  private final Assay assay;
  private final ProcessContext context;
  private final RunRequest request;
  private final int count;
  private final boolean asSuite;
  private final CommandBudget budget;
  private final Map<String, Row> rows = new LinkedHashMap<>();
  private final Map<String, List<Problem>> errors = new LinkedHashMap<>();

  /** By the settings files that apply. Preparing an agent takes a while, so skills share one. */
  private final Map<List<String>, AuthoringSession> sessions = new HashMap<>();

  private final Map<AuthoringSession, AgentAndModel> authors = new HashMap<>();
  private @Nullable Problem stop;
  private int failuresInARow;

  /** A skill that is to get cases. */
  private record Job(
      String name,
      CaseDrafter skill,
      Drafter drafter,
      AgentAndModel author,
      String asked,
      Drafter.Earlier<DraftedCases> earlier) {
    boolean isFree() {
      return earlier.draft() != null;
    }
  }

  FolderDrafter(Assay outer, RunRequest request, int count, boolean asSuite) {
    assay = Assay.open(outer.settings(), new OnceListener(outer.listener()), outer.approvals());
    context = assay.settings().context();
    this.request = request;
    this.count = count;
    this.asSuite = asSuite;
    budget = CommandBudget.ofCalls(request.budget(), context.cancelled());
  }

  FolderDrafts run() throws IOException {
    var jobs = new ArrayList<Job>();
    for (FolderContents.Entry entry : FolderContents.read(context, List.of(request.target()))) {
      Suite suite = entry.suite();
      rows.put(
          entry.name(),
          new Row(
              entry.name(),
              context.name(entry.target()),
              entry.file() == null ? State.UNRUN : State.HAS_CASES,
              suite == null || entry.broken() ? null : suite.cases().size(),
              List.of()));
      errors.put(entry.name(), List.of());
      if (entry.broken()) {
        fail(entry.name(), State.BROKEN, entry.problems());
      } else if (entry.file() == null) {
        plan(entry, jobs);
      }
    }
    SuiteProblems.merged(errors).forEach(assay.listener()::problem);
    // Skills that have failed before go last, so that they never keep the others from their turn.
    jobs.sort(Comparator.comparingInt(job -> job.isFree() ? -1 : job.earlier.calls()));
    if (!jobs.isEmpty() && agrees(jobs)) {
      for (int i = 0; i < jobs.size() && stop == null; i++) {
        draft(jobs.get(i), (i + 1) + " of " + jobs.size());
      }
    }
    var problems = new ArrayList<>(SuiteProblems.merged(errors));
    if (stop != null) {
      problems.add(stop);
    }
    problems.forEach(assay.listener()::problem);
    return new FolderDrafts(
        context.name(context.resolve(request.target())),
        List.copyOf(rows.values()),
        budget.spent(),
        List.copyOf(problems));
  }

  /** Finds all that can be found for free. An agent that is not ready ends the command. */
  private void plan(FolderContents.Entry entry, List<Job> jobs) throws IOException {
    CaseDrafter skill;
    Suite settings;
    String asked;
    try {
      skill = new CaseDrafter(assay, request, entry.target(), asSuite);
      skill.requireRoom();
      settings = skill.target().settings();
      asked = skill.asked(settings, count, entry.name() + ": ");
    } catch (ProblemException e) {
      fail(entry.name(), State.BROKEN, e.problems());
      return;
    } catch (IOException | UncheckedIOException e) {
      fail(entry.name(), State.BROKEN, Failures.explain(e));
      return;
    }
    AuthoringSession session =
        sessions.computeIfAbsent(
            settings.sources(), _ -> new AuthoringSession(assay, settings, request, budget));
    if (!authors.containsKey(session)) {
      authors.put(session, skill.target().author(session));
    }
    AgentAndModel author = requireNonNull(authors.get(session));
    Drafter.Earlier<DraftedCases> earlier =
        session.drafter.earlier(author, asked, FolderDrafter::read);
    if (earlier.isHopeless()) {
      fail(entry.name(), Drafter.hopeless(author), null);
    } else {
      jobs.add(new Job(entry.name(), skill, session.drafter, author, asked, earlier));
    }
  }

  private static DraftedCases read(String reply) throws MalformedException {
    return DraftedCases.read(reply, true);
  }

  /** Shows the plan, and asks the one question. */
  private boolean agrees(List<Job> jobs) {
    List<Job> paid = jobs.stream().filter(job -> !job.isFree()).toList();
    assay
        .listener()
        .message(
            "To draft, "
                + Words.count(count, "case")
                + " each: "
                + jobs.stream().map(Job::name).collect(joining(", "))
                + ".");
    if (paid.size() < jobs.size()) {
      assay
          .listener()
          .message(
              "Drafted before, and so free: "
                  + Words.count(jobs.size() - paid.size(), "skill")
                  + "; --fresh REASON asks again.");
    }
    if (!paid.isEmpty()) {
      new DraftSize(
              paid.stream()
                  .map(job -> job.drafter.request(job.author, job.asked, DraftSize.ofCases(count)))
                  .toList())
          .tell(assay.listener());
    }
    Approvals approvals = assay.approvals();
    if (!approvals.assumeYes() && !approvals.canAsk()) {
      throw new ProblemException(
          "nothing was drafted, since nobody could be asked", "Run it again with --yes.");
    }
    String where = "cases in " + Words.count(jobs.size(), "skill") + "?";
    return paid.isEmpty()
        ? approvals.confirm(Question.Kind.EDIT, "Save " + where, true)
        : approvals.confirm(
            Question.Kind.EDIT,
            "Make " + Words.count(paid.size(), "call") + ", and save " + where,
            true);
  }

  private void draft(Job job, String place) throws IOException {
    DraftedCases drafts = job.earlier.draft();
    try {
      if (drafts == null) {
        budget.left();
        assay.listener().message("Drafting for " + job.name + " (" + place + ").");
        drafts = job.drafter.askAnew(job.author, job.asked, FolderDrafter::read);
      }
      failuresInARow = 0;
    } catch (MalformedException e) {
      failuresInARow = 0;
      fail(job.name, String.valueOf(e.getMessage()), "--fresh REASON asks again.");
      return;
    } catch (CallFailedException e) {
      callFailed(job, e);
      return;
    } catch (ProblemException e) {
      stop = Problem.error(null, e.problems().getLast().message(), AGAIN);
      return;
    }
    try {
      List<Path> saved = job.skill.add(drafts);
      String path = requireNonNull(rows.get(job.name)).path();
      rows.put(job.name, new Row(job.name, path, State.DRAFTED, drafts.cases().size(), saved));
    } catch (ProblemException e) {
      fail(job.name, State.FAILED, e.problems());
    } catch (IOException e) {
      fail(job.name, "nothing was saved: " + Disk.describe(e), "A draft is not paid for twice.");
    }
  }

  private void callFailed(Job job, CallFailedException e) {
    String message =
        job.drafter.store().secrets().outputMasker(false).mask(String.valueOf(e.getMessage()));
    Fault fault = e.outcome() instanceof Outcome.Errored errored ? errored.fault() : null;
    if (e.outcome() instanceof Outcome.Cancelled) {
      stop = Problem.error(null, "interrupted", AGAIN);
    } else if (fault != null && fault.endsRun()) {
      stop = Problem.error(null, message, "Every other call would fail too. " + AGAIN);
    } else {
      fail(job.name, message, null);
      failuresInARow = fault == null || fault == Fault.PROMPT_REFUSED ? 0 : failuresInARow + 1;
      if (failuresInARow == MOST_FAILURES_IN_A_ROW) {
        stop =
            Problem.error(
                null, "stopped, since " + failuresInARow + " calls in a row failed", AGAIN);
      }
    }
  }

  private void fail(String name, String message, @Nullable String hint) {
    fail(name, State.FAILED, List.of(Problem.error(null, message, hint)));
  }

  private void fail(String name, State state, List<Problem> why) {
    rows.put(name, requireNonNull(rows.get(name)).as(state));
    errors.put(name, why.stream().filter(Problem::isError).toList());
  }

  @Override
  public void close() throws IOException {
    for (AuthoringSession session : sessions.values()) {
      session.close();
    }
  }
}
