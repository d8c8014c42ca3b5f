package dev.assay.suite;

import static java.util.Objects.requireNonNull;

import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry of model aliases and prices. An id that it does not know passes through. */
public record Models(List<Model> models) {
  public Models {
    models = List.copyOf(models);
  }

  /**
   * One alias.
   *
   * @param ids the id to send, by the agent that accepts it
   */
  public record Model(
      String name, List<String> spellings, Map<String, String> ids, @Nullable Price price) {
    public Model {
      spellings = List.copyOf(spellings);
      ids = Collections.unmodifiableMap(new LinkedHashMap<>(ids));
    }

    boolean answersTo(String typed) {
      return Stream.concat(Stream.of(name), spellings.stream())
          .anyMatch(spelling -> plain(spelling).equals(plain(typed)));
    }

    private static String plain(String spelling) {
      return spelling.toLowerCase(Locale.ROOT).replaceAll("[ _-]", "");
    }
  }

  /** US dollars for a million tokens. */
  public record Price(double input, double output, double cacheRead, double cacheWrite) {}

  /** The performer with its alias replaced by the id that its agent knows. */
  public AgentAndModel resolve(AgentAndModel performer, Problems problems) {
    Agent agent = performer.agent();
    String typed = performer.model();
    if (!agent.isCliOrApi()) {
      return performer;
    }
    if (typed == null) {
      if (agent instanceof Agent.Api) {
        problems.error(
            null,
            "the " + agent.kind() + " agent needs a model",
            "Add `model:` to the suite, or pass --model; `assay models` lists aliases.");
      }
      return performer;
    }
    Model alias =
        models.reversed().stream()
            .filter(model -> !model.ids.isEmpty() && model.answersTo(typed))
            .findFirst()
            .orElse(null);
    String id = alias == null ? typed : alias.ids.get(agent.kind());
    if (id == null) {
      problems.error(
          null,
          "the " + agent.kind() + " agent cannot use the model " + Words.quote(typed),
          "It is accepted by "
              + String.join(", ", requireNonNull(alias).ids.keySet())
              + ". `assay models` lists the others, and says how to add one.");
    } else if (agent.has(AgentType.Quirk.MODEL_NAMES_PROVIDER) && !id.contains("/")) {
      problems.error(
          null,
          "the " + agent.kind() + " agent cannot use the model " + Words.quote(typed),
          "Write it as provider/model, or use an alias from `assay models`.");
    }
    return id == null ? performer : new AgentAndModel(agent, id);
  }

  /** The price of a model by an id that is sent or served, with or without a date at its end. */
  public Optional<Price> price(String id) {
    String undated = id.replaceFirst("-(\\d{8}|\\d{4}-\\d\\d-\\d\\d)$", "");
    return Stream.of(id, undated)
        .flatMap(
            wanted ->
                models.reversed().stream()
                    .filter(model -> model.ids.containsValue(wanted) || model.name.equals(wanted)))
        .flatMap(model -> Optional.ofNullable(model.price).stream())
        .findFirst();
  }
}
