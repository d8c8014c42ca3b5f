package dev.assay.testing;

import static dev.assay.testing.Refusal.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;

/** What OpenAI's two APIs have in common. */
final class OpenAiRules {
  private OpenAiRules() {}

  /** Any other model is on a compatible server. */
  static boolean isOpenAis(String model) {
    return model.matches("(gpt-|o)\\d.*");
  }

  /** Whether the model is one of OpenAI's that reason. */
  static boolean reasons(String model) {
    return isOpenAis(model) && !model.matches("gpt-[34].*|.*-chat.*");
  }

  /** A compatible server may have no keys. Azure has a header of its own. */
  static void checkKey(ModelRequest request) {
    if (isOpenAis(request.model())
        && !request.header("Authorization").matches("Bearer \\S+")
        && request.header("api-key").isEmpty()) {
      throw new Refusal(401, "You didn't provide an API key.");
    }
  }

  static void checkSampling(ModelRequest request, JsonNode effort) {
    String model = request.model();
    refuseIf(
        isOpenAis(model) && !reasons(model) && effort.isTextual(),
        "Unsupported parameter: a reasoning effort is not supported with this model.");
    // GPT-5.1 to 5.4 do not reason unless they are asked to.
    boolean reasoning =
        reasons(model)
            && !effort.asText(model.matches("gpt-5\\.[1-4].*") ? "none" : "").equals("none");
    for (String key : new String[] {"temperature", "top_p"}) {
      refuseIf(
          reasoning && request.body().path(key).asDouble(1) != 1,
          "Unsupported parameter: '" + key + "' is not supported with this model.");
    }
  }

  /** Only models from GPT-5.6 on take marks for the cache. A compatible server may take none. */
  static void checkCache(ModelRequest request) {
    for (String key : new String[] {"prompt_cache_options", "prompt_cache_breakpoint"}) {
      refuseIf(
          request.body().findValue(key) != null && !request.model().matches("gpt-(5\\.6|6).*"),
          key + " is not supported on this model");
    }
  }

  /** Checks a function or a reply's format, whose schema is under the key. */
  static void checkNamedSchema(JsonNode named, String key) {
    String name = named.path("name").asText();
    refuseIf(
        !name.matches("[\\w-]{1,64}"),
        "Invalid name '" + name + "': expected a string that matches '^[a-zA-Z0-9_-]{1,64}$'.");
    if (!named.path(key).isEmpty()) {
      SchemaRules.checkOpenAi(
          "Invalid schema for '" + name + "'", named.path(key), named.path("strict").asBoolean());
    }
  }

  static JsonNode error(Refusal refusal) {
    return Wire.json(
        "{'error':{'message':%s,'type':'invalid_request_error','param':null,'code':null}}",
        refusal.getMessage());
  }
}
