package dev.assay.runner;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Transcript;

/** A parser for output that has one JSON event on each line, and so can be read as it arrives. */
public interface JsonLinesParser extends OutputParser {
  /** Starts on the output that answers one message, and puts its steps into the trace. */
  Reading start(TranscriptBuilder trace);

  /** The state of one pass over an output. */
  interface Reading {
    void accept(JsonNode event);

    /** Called once, after the last event. */
    Transcript transcript();
  }

  @Override
  default Transcript parse(String output) {
    Reading reading = start(new TranscriptBuilder(_ -> {}));
    TranscriptBuilder.events(output).forEach(reading::accept);
    return reading.transcript();
  }
}
