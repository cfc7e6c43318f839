package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.Table;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Checks a constraint that is new to a table: that it makes sense, and that the table's rows obey
 * it.
 */
public record ConstraintValidator(Transaction transaction, StatementContext context) {
  /**
   * Validates a constraint of a table whose definition has been saved. Only if {@code ofRows} are
   * the rows read.
   */
  public void validate(WriteTarget target, NamedConstraint<?> constraint, boolean ofRows) {
    TableRules rules = transaction.rulesOf(target, context);
    boolean reads = ofRows && constraint.attributes().enforced();
    if (constraint.syntax() instanceof TableSyntax.Check check) {
      if (constraint.attributes().enforced()) {
        rules.validate(new NamedConstraint<>(constraint.name(), check), reads, context);
      }
    } else if (constraint.syntax() instanceof TableSyntax.Key key) {
      KeyExtractor extractor = KeyExtractor.of(key, target, context);
      if (ofRows) {
        requireUnique(target, extractor);
      }
    } else if (constraint.syntax() instanceof TableSyntax.ForeignKey key) {
      ForeignKeyLink.childKeyOf(target, key, context);
      if (transaction.checksForeignKeysOf(target) && constraint.attributes().enforced()) {
        validate(
            ForeignKeyLink.of(target, new NamedConstraint<>(constraint.name(), key), context),
            reads);
      }
    }
  }

  /** Validates a foreign key. Only if {@code ofRows} are the rows read. */
  public void validate(ForeignKeyLink link, boolean ofRows) {
    // A file that is not declared can have no key, so any of its columns will do.
    if (link.parent().table().isDeclared() && link.supportingKeys().isEmpty()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_FOREIGN_KEY,
              "a foreign key must refer to a key of `" + link.parent().name() + "`")
          .because(
              "the columns that `"
                  + link.constraint().name()
                  + "` refers to are neither its PRIMARY KEY nor UNIQUE")
          .fix("first declare them UNIQUE")
          .toException();
    }
    Streams.forEachPair(
        link.childKey().positions().stream(),
        link.parentKey().positions().stream(),
        (child, parent) ->
            requireComparable(
                link.child().table().columns().get(child),
                link.parent().table().columns().get(parent)));
    if (ofRows) {
      requireParents(link);
    }
  }

  /** Fails unless every row of a foreign key's table has its parent. */
  public void requireParents(ForeignKeyLink link) {
    KeyIndex parents = transaction.indexes().of(link.parent(), link.parentKey(), context);
    link.child()
        .forEachRow(
            link.childKey().positions(),
            context,
            row -> {
              String key = link.childKey().keyOf(row);
              if (key != null && parents.count(key) == 0) {
                throw ConstraintErrors.missingParent(link, row).toException();
              } else if (key == null
                  && link.syntax().matchFull()
                  && Stream.of(row).anyMatch(Objects::nonNull)) {
                throw ConstraintErrors.partlyNull(link.child(), link.constraint()).toException();
              }
            });
  }

  /** Fails if any row has NULL in one of some columns. */
  public void requireValues(WriteTarget target, List<Integer> positions) {
    if (!positions.isEmpty()) {
      target.forEachRow(
          positions,
          context,
          row ->
              positions.stream()
                  .filter(position -> row[position] == null)
                  .findFirst()
                  .ifPresent(
                      position -> {
                        throw ConstraintErrors.missingValue(
                            target.name(), target.table().columns().get(position).name());
                      }));
    }
  }

  private void requireUnique(WriteTarget target, KeyExtractor key) {
    KeyIndex seen = new KeyIndex(key);
    target.forEachRow(
        key.positions(),
        context,
        row -> {
          String value = key.keyOf(row);
          if (value != null && seen.add(value, 1) > 1) {
            throw ConstraintErrors.duplicateKey(target, key, row)
                .because("it has them now")
                .fix("first change or delete one of them")
                .toException();
          }
        });
  }

  /** Keys are compared as the text of their fields, which equal values of these types share. */
  private static void requireComparable(Table.Column child, Table.Column parent) {
    if (!familyOf(child.type()).equals(familyOf(parent.type()))) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "`" + child.name() + "` cannot refer to `" + parent.name() + "`")
          .because(
              "one is " + child.type().typeName() + ", and the other " + parent.type().typeName())
          .fix("give them the same type")
          .toException();
    }
  }

  private static Object familyOf(ColumnType type) {
    ColumnType element = type.element();
    return element != null
        ? List.of(familyOf(element))
        : SqlTypeName.EXACT_TYPES.contains(type.name())
            ? SqlTypeName.DECIMAL
            : requireNonNullElse(type.scalar(), type.name());
  }
}
