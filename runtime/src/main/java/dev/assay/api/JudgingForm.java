package dev.assay.api;

import dev.assay.render.Document;

/** A JSON file for an outside judge, and how many attempts it holds. */
public record JudgingForm(Document document, int attempts) {}
