package dev.assay.cli;

import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** No alias names a retired model, by the lists that the pinned CLIs carry. */
class AliasesTest extends ProjectTest {
  private List<String> idsFor(String agent) {
    return project.json("models").exits(0).json().findValuesAsText(agent);
  }

  private String ask(String agent, String arguments) throws Exception {
    project.install(Outside.agent(agent)).install(Outside.program("node"));
    String command = agent + " " + arguments + " </dev/null >answer";
    assertThat(project.launch(List.of("/bin/sh", "-c", command)).waitFor())
        .as(project.output())
        .isZero();
    return Project.read(project.root.resolve("answer"));
  }

  @Test
  void thePriceListIsCreditedWithItsDate() {
    String credit = "genai-prices [\\d.]+ of \\d{4}-\\d\\d-\\d\\d, by Pydantic \\(MIT licence";
    assertThat(project.assay("models").exits(0).out()).containsPattern(credit);
    String source = project.json("models").at("/priceSource");
    assertThat(source).containsPattern(credit);
    assertThat(Outside.HOME.resolve("docs/cost.md"))
        .content()
        .contains(source.replaceAll("^\\S+ |,.*", ""));
  }

  @Slow
  @Test
  void codexOffersEachOfItsModelsAndNamesNoSuccessor() throws Exception {
    JsonNode catalog = Json.parseOrMissing(ask("codex", "debug models --bundled")).path("models");
    List<String> current =
        catalog
            .valueStream()
            .filter(model -> !model.hasNonNull("upgrade"))
            .map(model -> model.path("slug").asText())
            .toList();
    assertThat(idsFor("codex")).isNotEmpty().isSubsetOf(current);
    // An estimate takes this alias for its default, which is the model that it ranks first.
    assertThat(
            catalog
                .valueStream()
                .min(comparingInt(model -> model.path("priority").asInt()))
                .orElseThrow()
                .path("slug")
                .asText())
        .endsWith("-astra");
  }

  /** It leaves out what its makers have deprecated, and its ids are those of the APIs too. */
  @Slow
  @Test
  void openCodeOffersEachModelThatIsNotNewerThanItsList() throws Exception {
    project.env.putAll(
        Map.of(
            "ANTHROPIC_API_KEY", Subject.KEY,
            "OPENAI_API_KEY", Subject.KEY,
            "GOOGLE_GENERATIVE_AI_API_KEY", Subject.KEY,
            "OPENCODE_DISABLE_MODELS_FETCH", "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"));
    List<String> offered = ask("opencode", "models").lines().toList();
    List<String> newer =
        List.of(
            Project.read(Outside.HOME.resolve("runtime/src/main/resources/newer-prices.tsv"))
                .split("\\s", -1));
    for (String provider : List.of("anthropic", "openai", "google")) {
      List<String> ids = idsFor(provider);
      assertThat(idsFor("opencode"))
          .containsAll(ids.stream().map(id -> provider + "/" + id).toList());
      assertThat(ids.stream().filter(id -> !newer.contains(id)).map(id -> provider + "/" + id))
          .isNotEmpty()
          .isSubsetOf(offered);
    }
  }
}
