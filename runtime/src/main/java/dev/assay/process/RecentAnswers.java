package dev.assay.process;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What programs have lately said of the machine, such as their version. The suites of one command
 * share it, so that a hundred of them do not each start the same CLI to ask.
 */
public final class RecentAnswers {
  /** A long run may outlast a CLI's version. */
  private static final Duration KEPT_FOR = Duration.ofMinutes(1);

  private final Map<List<Object>, Kept> kept;
  private final Object scope;

  private record Kept(Record answer, long nanoTime) {}

  /** Starts a program to find something out. */
  public interface Question<T> {
    T ask() throws IOException;
  }

  public RecentAnswers() {
    this(new ConcurrentHashMap<>(), "");
  }

  private RecentAnswers(Map<List<Object>, Kept> kept, Object scope) {
    this.kept = kept;
    this.scope = scope;
  }

  /** The answers that hold for one thing only, such as an agent with its settings. */
  public RecentAnswers about(Object subject) {
    return new RecentAnswers(kept, subject);
  }

  /** Asks, unless a question with an equal key has just been answered. */
  public <T extends Record> T once(Class<T> type, List<Object> key, Question<T> question)
      throws IOException {
    List<Object> whole = List.of(scope, type, key);
    Kept known = kept.get(whole);
    if (known == null || System.nanoTime() - known.nanoTime > KEPT_FOR.toNanos()) {
      known = new Kept(question.ask(), System.nanoTime());
      kept.put(whole, known);
    }
    return type.cast(known.answer);
  }
}
