package dev.assay.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.PreferenceRequest;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a judge was shown, as the review queue reads it. It is made from the judge's request alone,
 * and so holds no condition and no verdict.
 */
public final class EvidenceData {
  private EvidenceData() {}

  public static ObjectNode of(JudgeRequest request) {
    return of(request.notes(), request.judgeEvidence().inputs(), List.of(request));
  }

  public static ObjectNode of(PreferenceRequest pair) {
    return of(pair.notes(), pair.inputs(), List.of(pair.first(), pair.second()));
  }

  private static ObjectNode of(
      String notes, List<JudgeEvidence.Part> inputs, List<JudgeRequest> sides) {
    ObjectNode json =
        Json.object()
            .put("task", sides.getFirst().task())
            .put("reference", sides.getFirst().reference())
            .put("notes", notes.strip());
    JsonLists.add(json, "inputs", parts(inputs));
    JsonLists.add(json, "sides", sides.stream().map(side -> work(side.judgeEvidence())));
    return json;
  }

  private static ObjectNode work(JudgeEvidence evidence) {
    ObjectNode json = Json.object();
    JsonLists.add(json, "parts", parts(evidence.work()));
    JsonLists.texts(json, "shortened", evidence.shortened());
    return json;
  }

  private static Stream<ObjectNode> parts(List<JudgeEvidence.Part> parts) {
    return parts.stream()
        .map(
            part -> {
              Picture picture = part.picture();
              return Json.object()
                  .put("title", part.title())
                  .put("kind", Words.of(part.kind()))
                  .put("text", part.text())
                  .put(
                      "picture",
                      picture == null
                          ? null
                          : "data:" + picture.mediaType() + ";base64," + picture.base64());
            });
  }
}
