package dev.assay.judge;

import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.judgment.ModelRequest;
import dev.assay.runner.AgentCaller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The calls that one judgment takes, or one simulated user. A call that fails is made again. */
public final class JudgeCalls {
  private static final int RETRIES = 2;

  private final Asker asker;
  private final List<Call> made = new ArrayList<>();

  /** Makes one call to the judge. */
  public interface Asker {
    /**
     * Sends a request.
     *
     * @param number counts this judgment's calls from 1
     * @return empty if no more calls are to be made
     */
    Optional<AgentCaller.CallResult> ask(ModelRequest request, int number) throws IOException;
  }

  public JudgeCalls(Asker asker) {
    this.asker = asker;
  }

  /** The last call that the request took; empty if the run was stopped first. */
  public Optional<AgentCaller.CallResult> ask(ModelRequest request) throws IOException {
    for (int retry = 0; ; retry++) {
      AgentCaller.CallResult called = asker.ask(request, made.size() + 1).orElse(null);
      if (called == null) {
        return Optional.empty();
      }
      made.add(called.call());
      if (retry == RETRIES
          || !(called.call().outcome() instanceof Outcome.Errored errored)
          || errored.fault().endsRun()
          || errored.promptRefused()
          || refusedPictures(called)) {
        return Optional.of(called);
      }
    }
  }

  /** Whether the request is to be sent again without its pictures. */
  public static boolean refusedPictures(AgentCaller.CallResult called) {
    return called.call().outcome() instanceof Outcome.Errored errored
        && errored.fault() == Fault.PICTURES_REFUSED;
  }

  public List<Call> made() {
    return List.copyOf(made);
  }
}
