package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Outcome;
import dev.assay.attempt.OutcomeRules;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Transcript;
import dev.assay.masking.MaskedFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sends one job's messages to its agent, until the user has no more or a turn goes wrong. */
final class TurnLoop {
  private final Runner runner;
  private final Parsers parsers;
  private final Job job;
  private final MaskedFolder folder;
  private final Respondent user;
  private final BooleanSupplier cancelled;
  private final List<OutputStream> streams = new ArrayList<>();
  private Duration usersTime = Duration.ZERO;

  TurnLoop(
      Runner runner,
      Parsers parsers,
      Job job,
      MaskedFolder folder,
      Respondent user,
      BooleanSupplier cancelled) {
    this.runner = runner;
    this.parsers = parsers;
    this.job = job;
    this.folder = folder;
    this.user = user;
    this.cancelled = cancelled;
  }

  /** Gives the status of the last turn. */
  ProcessStatus run(Conversation conversation) throws IOException {
    var fixed = new FixedReplies(job.task().dialogue(), job.place().changed());
    var history = new ArrayList<String>();
    long deadline = System.nanoTime() + job.limits().timeout().toNanos();
    String message = job.task().text();
    // Which of several skills a message names first must not decide the result.
    boolean awaitsMore = runner instanceof CliRunner && job.limits().until().size() > 1;
    for (int turn = 1; ; turn++) {
      folder.write(CallFiles.of(turn, CallFiles.INPUT), message.getBytes(UTF_8));
      String output = CallFiles.of(turn, CallFiles.OUTPUT);
      SkillWatch out = watching(output);
      streams.add(out);
      streams.add(folder.open(CallFiles.of(turn, CallFiles.ERRORS), false));
      ProcessStatus process =
          conversation.send(
              new Turn(
                  message,
                  history,
                  Duration.ofNanos(deadline - System.nanoTime()).plus(usersTime),
                  out,
                  streams.getLast(),
                  () -> (awaitsMore ? out.doneLoading() : out.loaded()) || cancelled.getAsBoolean(),
                  this::askUser));
      if (out.loaded()) {
        return ProcessStatus.of(ProcessStatus.End.TRIGGERED);
      }
      if (!job.converses() || !runner.traits().can(Traits.Ability.CONVERSES)) {
        return process;
      }
      String answer = finishedAnswer(process, output);
      if (answer == null) {
        return process;
      }
      String next = fixed.after(answer);
      if (next == null && job.task().user() != null) {
        next = askUser(null);
      }
      if (next == null) {
        return process;
      }
      history.addAll(List.of(message, answer));
      message = next;
    }
  }

  /** How long the agent has waited for the user's replies. */
  Duration usersTime() {
    return usersTime;
  }

  void closeStreams() throws IOException {
    for (OutputStream stream : streams) {
      stream.close();
    }
  }

  private SkillWatch watching(String output) throws IOException {
    return new SkillWatch(
        folder.open(output, true),
        parsers.named(runner.traits().parserName()),
        new SkillUse(
            job.workspace().toString(),
            runner.traits().skillFolder(),
            job.guidance().watchedSkillTexts()),
        job.limits().until());
  }

  private @Nullable String askUser(@Nullable String question) throws IOException {
    long asked = System.nanoTime();
    Transcript soFar;
    try (var _ = LargeOutputLock.await(folder.path(CallFiles.OUTPUT).toFile().length())) {
      soFar = parsers.read(runner.traits().parserName(), folder::unmasked);
    }
    String reply = user.reply(soFar, question);
    usersTime = usersTime.plusNanos(System.nanoTime() - asked);
    return reply;
  }

  /** The answer to one message; null if the turn did not end as usual. */
  private @Nullable String finishedAnswer(ProcessStatus process, String output) throws IOException {
    try (var _ = LargeOutputLock.await(folder.path(output).toFile().length())) {
      Transcript reply =
          parsers
              .named(runner.traits().parserName())
              .parse(new String(requireNonNull(folder.unmasked(output)), UTF_8));
      return OutcomeRules.decide(process, reply, "", false).equals(Outcome.Completed.NORMALLY)
          ? reply.answer()
          : null;
    }
  }
}
