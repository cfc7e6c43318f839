package dev.duroc.sql;

import com.google.common.collect.ImmutableList;
import dev.duroc.catalog.ColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import java.io.Serializable;
import java.util.List;

/**
 * What PostgreSQL prints of a value beyond what a plan holds. There a CHAR(n) is a VARCHAR(n)
 * without trailing spaces, and a time has no offset.
 */
public sealed interface PrintedForm extends Serializable {
  /** The forms that have no width and no parts. */
  enum Simple implements PrintedForm {
    PLAIN,
    /** CHARs whose width differs from row to row, or containers whose parts do. */
    MIXED,
    /** CURRENT_TIME, which is followed by the session's offset. */
    ZONED_TIME
  }

  /** A CHAR(n). */
  record Padded(int width) implements PrintedForm {}

  /** An array whose elements are not plain. */
  record OfArray(PrintedForm element) implements PrintedForm {}

  /** A row with a field that is not plain. */
  record OfRow(ImmutableList<PrintedForm> fields) implements PrintedForm {}

  /** A column with a collation was declared in another dialect, and keeps that one's meaning. */
  static PrintedForm of(ColumnType type) {
    ColumnType element = type.element();
    if (element != null) {
      return arrayOf(of(element));
    }
    return type.isPadded() && type.collation() == null && type.precision() > 0
        ? new Padded(type.precision())
        : Simple.PLAIN;
  }

  static PrintedForm arrayOf(PrintedForm element) {
    return element == Simple.PLAIN ? element : new OfArray(element);
  }

  static PrintedForm rowOf(List<PrintedForm> fields) {
    return fields.stream().allMatch(Simple.PLAIN::equals)
        ? Simple.PLAIN
        : new OfRow(ImmutableList.copyOf(fields));
  }

  /** The form of an array's element, or of a row's field. */
  default PrintedForm part(int field) {
    return this instanceof OfArray array
        ? array.element()
        : this instanceof OfRow row ? row.fields().get(field) : this;
  }

  /** Whether {@link PrintedValues#pad} can give each value this form. */
  default boolean hasFixedWidths() {
    return this instanceof OfArray array
        ? array.element().hasFixedWidths()
        : this instanceof OfRow row
            ? row.fields().stream().allMatch(PrintedForm::hasFixedWidths)
            : this == Simple.PLAIN || this instanceof Padded;
  }

  /** The error for a value of this form, where that cannot be kept. */
  default DurocException refusal() {
    return (hasOffset()
            ? Diagnostic.unsupported("this use of CURRENT_TIME")
                .because("it is a TIME WITH TIME ZONE")
                .fix("use LOCALTIME")
            : Diagnostic.unsupported("this use of CHAR values")
                .because("each would have to keep its own padding")
                .fix("cast them to TEXT, or to one CHAR(n)"))
        .toException();
  }

  private boolean hasOffset() {
    return this == Simple.ZONED_TIME
        || (this instanceof OfArray array && array.element().hasOffset())
        || (this instanceof OfRow row && row.fields().stream().anyMatch(PrintedForm::hasOffset));
  }
}
