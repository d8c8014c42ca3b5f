package dev.assay.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Step;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the events of docs/application.md, for the agents that run inside Assay. */
public final class EventWriter {
  private final OutputStream out;
  private long written;

  public EventWriter(OutputStream out) {
    this.out = out;
  }

  public static ObjectNode of(String type) {
    return Json.object().put("type", type);
  }

  public void emit(ObjectNode event) throws IOException {
    var line = new ByteArrayOutputStream();
    Json.write(event, line);
    line.write('\n');
    written += line.size();
    line.writeTo(out);
  }

  /** Whether the limit of a captured stream has been passed. */
  public boolean full() {
    return written > ProcessStatus.MOST_OUTPUT;
  }

  public void message(String text) throws IOException {
    emit(of("message").put("text", text));
  }

  public void tool(Step.ToolCall call) throws IOException {
    emit(
        of("tool")
            .put("name", call.name())
            .put("action", Words.of(call.action()))
            .put("target", call.target())
            .<ObjectNode>set("arguments", call.arguments())
            .put("result", call.result())
            .put("status", Words.of(call.status())));
  }

  /** Ends the output for one of the reasons that the protocol has. */
  public ProcessStatus end(String reason) throws IOException {
    emit(of("end").put("reason", reason));
    return ProcessStatus.of(ProcessStatus.End.REPLIED);
  }

  public ProcessStatus fail(Fault fault, @Nullable Integer status, String message)
      throws IOException {
    emit(of("error").put("fault", Words.of(fault)).put("status", status).put("message", message));
    return ProcessStatus.of(ProcessStatus.End.REPLIED);
  }
}
