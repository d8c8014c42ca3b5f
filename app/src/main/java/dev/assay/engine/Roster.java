package dev.assay.engine;

import dev.assay.runner.Runner;
import dev.assay.suite.Performer;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The runner of each agent that a command uses. */
public final class Roster {
  private final Function<Performer, Runner> factory;
  private final Map<Performer, Runner> runners = new ConcurrentHashMap<>();
  private final Set<Performer> prepared = new HashSet<>();

  public Roster(Function<Performer, Runner> factory) {
    this.factory = factory;
  }

  public Runner of(Performer performer) {
    return runners.computeIfAbsent(performer, factory);
  }

  /** Finds, at no cost, whatever would keep this agent from working. */
  public void prepare(Performer performer, Problems problems) throws IOException {
    if (prepared.add(performer)) {
      of(performer).prepare(problems);
    }
  }
}
