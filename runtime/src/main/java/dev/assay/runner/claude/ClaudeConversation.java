package dev.assay.runner.claude;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.process.Child;
import dev.assay.process.Exchange;
import dev.assay.runner.Conversation;
import dev.assay.runner.Job;
import dev.assay.runner.Turn;
import dev.assay.suite.Access;
import dev.assay.value.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The messages to one process of Claude Code. Closing it ends its background commands too. */
final class ClaudeConversation implements Conversation, Exchange.Watcher {
  private final Job job;
  private final Child child;
  private final CommandActivity activity;
  private final TurnEnd end;
  private final @Nullable ClaudePlugin plugin;
  private final HookPolicyTrial hookPolicy = new HookPolicyTrial();
  private volatile @Nullable String pluginFault;

  /**
   * Questions for the simulated user. Each ends an exchange, so that the time limit stands still.
   */
  private final Queue<JsonNode> forUser = new ConcurrentLinkedQueue<>();

  ClaudeConversation(Job job, Child child) {
    this.job = job;
    this.child = child;
    plugin = ClaudePlugin.of(job).orElse(null);
    activity = new CommandActivity(child::processes, job.temp());
    end = new TurnEnd(System::nanoTime, activity::look, job.limits().timeout());
  }

  /** With its input closed, the CLI waits for all background work, a server included. */
  static boolean keepsInputOpen(Job job) {
    return job.converses() || job.task().access() == Access.SHELL || job.limits().allowsSubagents();
  }

  @Override
  public ProcessStatus send(Turn turn) throws IOException {
    String input = ClaudeMessage.line(job, turn);
    Duration left = turn.timeout();
    ProcessStatus status;
    while (true) {
      long began = System.nanoTime();
      status =
          child.exchange(
              new Exchange(
                  input,
                  !keepsInputOpen(job),
                  keepsInputOpen(job) ? end.begin(left) : left,
                  turn.out(),
                  turn.errors(),
                  this,
                  turn.cancelled()));
      JsonNode question = status.end() == ProcessStatus.End.REPLIED ? forUser.poll() : null;
      if (question == null) {
        break;
      }
      left = left.minusNanos(System.nanoTime() - began);
      input =
          ClaudeQuestions.response(
              question, turn.questions().answer(ClaudeQuestions.questions(question)));
    }
    return pluginFault == null
        ? status
        : new ProcessStatus(ProcessStatus.End.STOPPED, null, pluginFault);
  }

  @Override
  public ProcessStatus.@Nullable End see(String line) {
    if (line.contains("api_retry") && ClaudeParser.refusesLogin(Json.parseOrMissing(line))) {
      return ProcessStatus.End.STOPPED;
    }
    if (plugin != null
        && line.contains("\"system\"")
        && endsOnPlugin(plugin, Json.parseOrMissing(line))) {
      return ProcessStatus.End.STOPPED;
    }
    if (!keepsInputOpen(job)) {
      return null;
    }
    JsonNode event = Json.parseOrMissing(line);
    boolean request = event.path("type").asText().equals("control_request");
    if (request && job.task().user() != null && ClaudeQuestions.asks(event)) {
      forUser.add(event);
    } else if (request) {
      child.tell(
          ClaudeQuestions.response(
              event, requireNonNullElse(job.task().dialogue().onQuestion(), "")));
    }
    if (event.path("subtype").asText().equals("init")) {
      activity.cliStarted();
    }
    end.accept(event);
    // An end that is given here would hide the lines that follow, so questions wait for the poll.
    return end.reached();
  }

  private boolean endsOnPlugin(ClaudePlugin loaded, JsonNode event) {
    boolean trial = job.role() == Job.Role.PLUGIN_TRIAL;
    if (pluginFault == null) {
      pluginFault =
          loaded
              .fault(event)
              .or(() -> trial && loaded.hasHooks() ? hookPolicy.fault(event) : Optional.empty())
              .orElse(null);
    }
    return pluginFault != null || (trial && event.path("subtype").asText().equals("init"));
  }

  @Override
  public ProcessStatus.@Nullable End poll() {
    if (!forUser.isEmpty()) {
      return ProcessStatus.End.REPLIED;
    }
    return keepsInputOpen(job) ? end.reached() : null;
  }

  @Override
  public void close() throws IOException {
    child.close();
  }
}
