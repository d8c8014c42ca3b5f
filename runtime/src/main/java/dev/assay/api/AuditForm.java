package dev.assay.api;

import dev.assay.render.Document;

/** A JSON file for a person to rule in, and how many rulings it asks for. */
public record AuditForm(Document document, int rulings) {}
