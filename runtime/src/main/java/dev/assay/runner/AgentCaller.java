package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.OutcomeRules;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Usage;
import dev.assay.masking.MaskedFolder;
import dev.assay.secret.KnownSecrets;
import dev.assay.simulator.Simulator;
import dev.assay.suite.Models;
import dev.assay.suite.Task;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Calls an agent, and leaves its input, its streams and its answer in a folder, secrets masked. */
public final class AgentCaller {
  /**
   * The gap between the two clocks that means the machine slept. The wall clock runs on through a
   * sleep, and the monotonic one does not.
   */
  private static final Duration SLEEP = Duration.ofSeconds(30);

  private final Parsers parsers;
  private final Host host;
  private final Models models;
  private final Map<String, Optional<Models.Price>> prices = new ConcurrentHashMap<>();
  private final Clock clock;
  private final BooleanSupplier cancelled;

  public AgentCaller(
      Parsers parsers, Host host, Models models, Clock clock, BooleanSupplier cancelled) {
    this.parsers = parsers;
    this.host = host;
    this.models = models;
    this.clock = clock;
    this.cancelled = cancelled;
  }

  /**
   * A finished call, and the agent's answer.
   *
   * @param transcript with its secrets masked
   * @param outputComplete whether the output itself says that the agent finished
   */
  public record CallResult(Call call, Transcript transcript, boolean outputComplete) {
    CallResult failing(Fault fault, String detail) {
      return new CallResult(
          call.withOutcome(new Outcome.Errored(fault, detail)), transcript, false);
    }

    public String answer() {
      return transcript.answer();
    }
  }

  private record ProcessEnd(
      Instant started,
      @Nullable Duration duration,
      ProcessStatus process,
      boolean slept,
      @Nullable SimulatorLog log) {}

  public CallResult call(Runner runner, @Nullable String model, Job job, MaskedFolder folder)
      throws IOException {
    return call(runner, model, job, folder, Respondent.NOBODY);
  }

  /** The same for a task with a user, whose time is left out of the call's. */
  public CallResult call(
      Runner runner, @Nullable String model, Job job, MaskedFolder folder, Respondent user)
      throws IOException {
    Instant started = clock.instant();
    long startedNanos = System.nanoTime();
    var turns = new TurnLoop(runner, parsers, job, folder, user, cancelled);
    BooleanSupplier renewed = runner.loginRenewedSinceNow();
    ProcessStatus process;
    // An agent may write until its conversation is closed, so the streams are closed after it.
    try (Conversation conversation = runner.open(job)) {
      process = turns.run(conversation);
    } finally {
      turns.closeStreams();
      // A server that is left would hold its port against the next attempt. The daemons of the
      // user's own program may be meant to stay.
      if (runner instanceof CliRunner) {
        host.processes().endDaemons(job.workspace());
      }
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startedNanos);
    Duration duration = elapsed.minus(turns.usersTime()).truncatedTo(ChronoUnit.MILLIS);
    boolean slept = Duration.between(started, clock.instant()).minus(elapsed).compareTo(SLEEP) > 0;
    CallResult called =
        conclude(
            runner,
            model,
            folder,
            new ProcessEnd(
                started,
                duration,
                process,
                slept,
                job.simulator() == null ? null : job.simulator().log()));
    Outcome outcome = called.call.outcome();
    // The fault is in this one input, so the rest of the run can go on.
    if (process.end() == ProcessStatus.End.NOT_STARTED
        && runner.refusal(job.task().text()).isPresent()) {
      return called.failing(Fault.CRASH, outcome.describe());
    }
    // Of several agents that refresh one login at once, all but the first are refused.
    if (outcome instanceof Outcome.Errored(Fault fault, String detail)
        && fault == Fault.LOGIN
        && renewed.getAsBoolean()) {
      return called.failing(Fault.PROVIDER, "the login was being renewed: " + detail);
    }
    return job.limits().until().isEmpty() ? called : failIfTriggerUnknown(called, process);
  }

  /**
   * Makes an error of a trigger query whose agent was cut off or said nothing, since it might yet
   * have loaded the skill.
   */
  private static CallResult failIfTriggerUnknown(CallResult called, ProcessStatus process) {
    Outcome outcome = called.call.outcome();
    boolean undecided =
        outcome instanceof Outcome.LimitReached(Outcome.Limit limit)
            ? limit != Outcome.Limit.TURNS
            : outcome.usable()
                && process.end() != ProcessStatus.End.TRIGGERED
                && called.answer().isBlank();
    return !undecided
        ? called
        : called.failing(
            Fault.CRASH,
            "the agent "
                + (outcome instanceof Outcome.Completed ? "gave no answer" : outcome.describe())
                + ", and had not loaded the skill");
  }

  /** Makes what it can of a call that was under way when Assay was killed. */
  public CallResult readInterruptedCall(Runner runner, @Nullable String model, MaskedFolder folder)
      throws IOException {
    Path input = folder.path(CallFiles.INPUT);
    Instant started =
        Files.getLastModifiedTime(Files.exists(input) ? input : folder.path("")).toInstant();
    // The kill may have come before any file was made, and the first release masked only at the
    // end.
    for (int turn = 1; turn <= turns(folder); turn++) {
      for (String name : List.of(CallFiles.INPUT, CallFiles.OUTPUT, CallFiles.ERRORS)) {
        byte[] left = folder.stored(CallFiles.of(turn, name));
        if (left == null
            ? !name.equals(CallFiles.ERRORS)
            : !Arrays.equals(left, folder.secrets().mask(left))) {
          folder.write(CallFiles.of(turn, name), requireNonNullElse(left, new byte[0]));
        }
      }
    }
    CallResult read =
        conclude(
            runner,
            model,
            folder,
            new ProcessEnd(
                started, null, ProcessStatus.of(ProcessStatus.End.UNKNOWN), false, null));
    // The question that came next had no pictures, and its reply is found only by the same path.
    byte[] refusal = folder.stored(CallFiles.PICTURES_REFUSED);
    return refusal == null ? read : read.failing(Fault.PICTURES_REFUSED, text(refusal));
  }

  public KnownSecrets secrets() {
    return host.environment().secrets();
  }

  /** Starts the simulation that a task has, if it has one. */
  public @Nullable Simulator simulate(Task task, Path folder) throws IOException {
    return task.simulation() == null
        ? null
        : host.simulate(task.simulation(), Files.createDirectories(folder));
  }

  private CallResult conclude(
      Runner runner, @Nullable String model, MaskedFolder folder, ProcessEnd ended)
      throws IOException {
    try (var _ = LargeOutputLock.await(folder.path(CallFiles.OUTPUT).toFile().length())) {
      return read(runner, model, folder, ended);
    }
  }

  private CallResult read(
      Runner runner, @Nullable String model, MaskedFolder folder, ProcessEnd ended)
      throws IOException {
    String errors = CallFiles.of(turns(folder), CallFiles.ERRORS);
    Transcript real = parsers.read(runner.traits().parserName(), folder::unmasked);
    Outcome outcome = outcome(runner, ended, real, folder.unmasked(errors));
    Transcript shown = real;
    if (!folder.masked().isEmpty()) {
      shown = parsers.read(runner.traits().parserName(), folder::stored);
      // An error quotes the output, and a quote may end in the middle of a secret.
      Outcome masked = outcome(runner, ended, shown, folder.stored(errors));
      outcome =
          outcome instanceof Outcome.Errored && masked instanceof Outcome.Errored
              ? masked
              : outcome;
    }
    folder.write(CallFiles.ANSWER, shown.answer().getBytes(UTF_8));

    Transcript.Identity seen = real.identity();
    var call =
        new Call(
            ended.started.truncatedTo(ChronoUnit.MILLIS),
            ended.duration,
            outcome,
            ended.process,
            shown.transport(),
            priced(real, model),
            new Transcript.Identity(
                seen.agentVersion() != null ? seen.agentVersion() : runner.version(),
                seen.servedModels(),
                seen.offered()),
            List.of());
    return new CallResult(
        folder.secrets().mask(call).alsoMasking(folder.masked()),
        shown,
        Outcome.Completed.NORMALLY.equals(real.ending()));
  }

  private static Outcome outcome(
      Runner runner, ProcessEnd ended, Transcript transcript, byte @Nullable [] errors) {
    Outcome outcome =
        OutcomeRules.decide(ended.process, transcript, Words.tail(text(errors), 4000), ended.slept);
    if (ended.log != null && ended.log.breakdown() != null && outcome.usable()) {
      return new Outcome.Errored(Fault.CRASH, ended.log.breakdown());
    }
    return ended.log != null && outcome instanceof Outcome.Completed
        ? verified(ended.log, transcript, runner).orElse(outcome)
        : outcome;
  }

  /**
   * Turns the outcome into an error if the agent never got its simulated tools, or reported calls
   * that the simulator did not see.
   */
  private static Optional<Outcome> verified(
      SimulatorLog log, Transcript transcript, Runner runner) {
    if (runner instanceof CliRunner && !log.tools().isEmpty() && !log.listed()) {
      return Optional.of(
          new Outcome.Errored(Fault.CRASH, "the agent never connected to the simulated tools"));
    }
    return log.disagreement(transcript).map(what -> new Outcome.Errored(Fault.CRASH, what));
  }

  /** Prices what was served where that is known. Tokens of several models have no one price. */
  private Usage priced(Transcript transcript, @Nullable String requested) {
    List<String> served = transcript.identity().servedModels();
    String model = served.isEmpty() ? requested : served.size() == 1 ? served.getFirst() : null;
    return Optional.ofNullable(model)
        .flatMap(id -> prices.computeIfAbsent(id, models::price))
        .map(price -> transcript.usage().priced(price, transcript.requests()))
        .orElse(transcript.usage());
  }

  private static int turns(MaskedFolder folder) {
    int turns = 1;
    while (Files.exists(folder.path(CallFiles.of(turns + 1, CallFiles.INPUT)))) {
      turns++;
    }
    return turns;
  }

  private static String text(byte @Nullable [] bytes) {
    return bytes == null ? "" : new String(bytes, UTF_8);
  }
}
