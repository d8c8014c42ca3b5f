package dev.assay.plan;

import dev.assay.value.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that can differ between two sides, and so explain a difference in their scores. */
public enum Factor {
  PROMPT,
  SKILL,
  /** The skills that every condition has. */
  OTHER_SKILLS,
  TASK,
  /** Its goal, facts and limit, who plays it, and how Assay asks for that. */
  SIMULATED_USER,
  FIXTURE,
  SIMULATOR,
  /** Access, time, turns, tools and the environment. */
  LIMITS,
  AGENT,
  AGENT_VERSION,
  MODEL,
  /** The files of the user's own application. */
  INPUTS,
  CHECKS,
  JUDGE,
  CASES,
  REVISION,
  DIRTY;

  public static final Set<Factor> GUIDANCE = Set.of(PROMPT, SKILL);

  /** What differs between two inputs. */
  public static Set<Factor> between(Input a, Input b) {
    var found = EnumSet.noneOf(Factor.class);
    BiConsumer<Factor, Function<Input, @Nullable Object>> compare =
        (factor, part) -> {
          if (!Objects.equals(part.apply(a), part.apply(b))) {
            found.add(factor);
          }
        };
    compare.accept(PROMPT, input -> input.treatment().prompt());
    compare.accept(SKILL, input -> input.treatment().skills());
    compare.accept(SKILL, input -> input.treatment().plugin());
    if (found.isEmpty()) {
      compare.accept(
          a.treatment().skills().isEmpty() ? PROMPT : SKILL, input -> input.treatment().delivery());
      if (a.performer().agent().kind().equals(b.performer().agent().kind())) {
        compare.accept(
            a.treatment().skills().isEmpty() ? PROMPT : SKILL,
            input -> input.treatment().preamble());
      }
    }
    compare.accept(PROMPT, input -> input.treatment().system());
    compare.accept(OTHER_SKILLS, input -> input.treatment().companions());
    compare.accept(TASK, input -> List.of(input.task().text(), input.task().dialogue().turns()));
    compare.accept(SIMULATED_USER, input -> input.task().user());
    // A user takes the place of that reply.
    if (!found.contains(SIMULATED_USER)) {
      compare.accept(TASK, input -> input.task().dialogue().onQuestion());
    }
    compare.accept(FIXTURE, Input::fixture);
    compare.accept(SIMULATOR, input -> input.task().simulation());
    compare.accept(
        LIMITS, input -> List.of(input.task().limits(), input.task().env(), input.skillTool()));
    compare.accept(AGENT, input -> input.performer().agent());
    compare.accept(MODEL, input -> input.performer().model());
    compare.accept(INPUTS, Input::application);
    return found;
  }

  public String words() {
    return Words.of(this).replace('-', ' ');
  }
}
