package dev.assay.cli;

import dev.assay.api.Listener;
import dev.assay.api.Question;
import dev.assay.attempt.Outcome;
import dev.assay.compare.Progress;
import dev.assay.plan.Forecast;
import dev.assay.plan.SetForecast;
import dev.assay.render.ForecastText;
import dev.assay.render.Printable;
import dev.assay.render.SetForecastText;
import dev.assay.render.Text;
import dev.assay.value.AttemptId;
import dev.assay.value.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Shows the library's events at the terminal. */
final class TerminalListener implements Listener {
  /** Without --verbose, only so many different causes of retries are shown. */
  private static final int MOST_CAUSES = 5;

  private final Set<Problem> notes = ConcurrentHashMap.newKeySet();
  private final Terminal terminal;
  private final GlobalOptions options;
  private final ProgressLine line;
  private final Set<String> causesShown = new HashSet<>();

  TerminalListener(Terminal terminal, GlobalOptions options) {
    this.terminal = terminal;
    this.options = options;
    line = new ProgressLine(terminal);
  }

  @Override
  public void problem(Problem problem) {
    // Each suite of a folder may bring up the same note.
    if (problem.severity() != Problem.Severity.NOTE || notes.add(problem)) {
      line.makeWayFor(() -> terminal.report(List.of(problem)));
    }
  }

  @Override
  public void message(String text) {
    line.makeWayFor(() -> terminal.tell(Printable.line(text)));
  }

  @Override
  public void planned(Forecast forecast) {
    terminal.tell(new ForecastText(forecast).text().stripTrailing());
  }

  @Override
  public void planned(SetForecast forecast) {
    terminal.tell(new SetForecastText(forecast).text().stripTrailing());
  }

  @Override
  public void progress(Progress progress) {
    line.show(progress);
  }

  @Override
  public synchronized void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
    if (options.verbose
        || (willRetry && causesShown.size() < MOST_CAUSES && causesShown.add(outcome.describe()))) {
      message(attempt + ": " + outcome.describe() + (willRetry ? "; trying again" : ""));
    }
  }

  @Override
  public void progressEnded() {
    line.end();
  }

  /** Standard output is kept for the JSON, if that is asked for. */
  @Override
  public void step(Text result) {
    if (options.json()) {
      terminal.errors().print(result.text(terminal.style()));
    } else {
      terminal.show(result);
    }
  }

  boolean confirm(Question question, BooleanSupplier interrupted) {
    var answer = new AtomicBoolean();
    line.makeWayFor(() -> answer.set(terminal.confirm(question.text(), interrupted)));
    return answer.get();
  }
}
