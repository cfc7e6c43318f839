package dev.duroc.latin.bind.storage;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileFormat.Tag;
import dev.duroc.algebra.FileLocation;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.bind.expression.AsClauseBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a LOAD with the schema that was stored next to its data. */
final class StoredSchemaBinder {
  private StoredSchemaBinder() {}

  /**
   * Returns the schema that PigStorage would read from {@code .pig_schema}, or null if there is
   * none.
   */
  static @Nullable Schema find(
      Environment environment, FileLocation files, PigStorageOptions options) {
    Source file =
        options.noSchema() ? null : environment.binderContext().schemaFile(files).orElse(null);
    if (file == null) {
      if (options.schema() && !options.noSchema()) {
        throw Diagnostic.error(ErrorCode.MISSING_FILE, "`" + files + "` has no `.pig_schema`")
            .at(files.span())
            .because("`-schema` requires one")
            .fix("leave out `-schema`, or if this script stores it, put `exec` before this LOAD")
            .toException();
      }
      return null;
    }
    List<Field> fields;
    try {
      fields = new ArrayList<>(SchemaJson.read(file.text()).fields());
    } catch (IllegalArgumentException e) {
      Diagnostic damaged =
          Diagnostic.error(
                  options.schema() ? ErrorCode.MALFORMED_FILE : ErrorCode.WARNING,
                  "`" + file + "` cannot be used as a schema")
              .at(files.span())
              .because(String.valueOf(e.getMessage()))
              .fix("fix it, or ignore it with PigStorage's option `-noschema`");
      if (options.schema()) {
        throw damaged.toException();
      }
      environment.warn(damaged);
      return null;
    }
    if (options.tag() != Tag.NONE) {
      fields.add(0, new Field("INPUT_FILE_" + options.tag(), PigType.CHARARRAY));
    }
    return Schema.of(fields);
  }

  /** Loads values with their stored types. An AS clause then renames and casts them. */
  static BoundRelation load(
      Operator.Load load,
      @Nullable String alias,
      FileLocation files,
      FileFormat format,
      Schema stored) {
    BoundRelation typed =
        new BoundRelation(
            alias,
            load.span(),
            new BoundOperator.Load(
                files,
                format,
                ImmutableList.copyOf(Collections.nCopies(stored.size(), files.span()))),
            stored);
    if (load.as().isEmpty()) {
      return typed;
    } else if (load.as().size() != stored.size()) {
      throw TypeErrors.mismatch(
              "AS does not fit the schema that is stored with `" + files + "`",
              load.as().get(0).span().to(load.as().get(load.as().size() - 1).span()))
          .because("that has " + NameErrors.list(stored))
          .fix("name every field, leave out AS, or give PigStorage the option `-noschema`")
          .toException();
    }
    List<NamedExpression> fields =
        AsClauseBinder.apply(load.as(), NamedExpression.fieldsOf(typed.row(), files.span()));
    return BoundRelation.generated(
        alias,
        load.span(),
        typed,
        new BoundGenerate(ImmutableList.of(), NamedExpression.tuple(fields)));
  }
}
