package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import java.math.BigDecimal;

/**
 * A number as the schema validator is given it. The validator takes short cuts through {@code long}
 * and {@code double} for other kinds of node, and tells 1 from 1.0 within lists and objects.
 */
final class SchemaNumber extends DecimalNode {
  private static final long serialVersionUID = 1;

  SchemaNumber(JsonNode number) {
    super(simplest(number.decimalValue()));
  }

  /** One form for each value, in which a complaint says 100 and not 1E+2. */
  private static BigDecimal simplest(BigDecimal number) {
    // Stripping zeros could take the scale out of an int's range.
    if (number.scale() < Integer.MIN_VALUE + number.precision()) {
      return number;
    }
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 && stripped.scale() > -30 ? stripped.setScale(0) : stripped;
  }

  @Override
  public boolean isIntegralNumber() {
    return decimalValue().scale() <= 0;
  }
}
