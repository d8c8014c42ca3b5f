package dev.assay.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a judge is shown, for someone who rules outside Assay. A picture is given as a file. */
public record ShownEvidence(RunRecords records) {
  /** A picture's path tells nothing of the attempt. */
  private List<JudgeEvidence.Part> parts(JudgeRequest request) throws IOException {
    var parts = new ArrayList<JudgeEvidence.Part>();
    for (JudgeEvidence.Part part : request.judgeEvidence().parts()) {
      Picture picture = part.picture();
      parts.add(
          new JudgeEvidence.Part(
              part.title(),
              picture == null
                  ? part.text()
                  : "(a picture: open " + records.run().copyOf(picture) + ")"));
    }
    return parts;
  }

  /** The request with a path in place of each picture. */
  public JudgeRequest asText(JudgeRequest request) throws IOException {
    JudgeEvidence shown = request.judgeEvidence();
    return new JudgeRequest(
        request.task(),
        request.reference(),
        request.couldAct(),
        new JudgeEvidence(List.of(), true, parts(request), shown.quotes(), shown.shortened()));
  }

  public ArrayNode json(JudgeRequest request) throws IOException {
    ArrayNode json = Json.object().arrayNode();
    parts(request)
        .forEach(part -> json.addObject().put("title", part.title()).put("text", part.text()));
    return json;
  }
}
