package dev.duroc.latin.parse;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinParser.AsClauseContext;
import dev.duroc.latin.grammar.PigLatinParser.BagBodyContext;
import dev.duroc.latin.grammar.PigLatinParser.FieldContext;
import dev.duroc.latin.grammar.PigLatinParser.FieldsContext;
import dev.duroc.latin.grammar.PigLatinParser.MapBodyContext;
import dev.duroc.latin.grammar.PigLatinParser.NameContext;
import dev.duroc.latin.grammar.PigLatinParser.NamedTypeContext;
import dev.duroc.latin.grammar.PigLatinParser.TupleBodyContext;
import dev.duroc.latin.grammar.PigLatinParser.TypeContext;
import dev.duroc.latin.syntax.FieldDeclaration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds types and AS clauses from their parse trees. */
record TypeBuilder(PigTokenStream tokens) {
  /** The fields of an AS clause, or an empty list if there is no clause. */
  ImmutableList<FieldDeclaration> declarations(@Nullable AsClauseContext as) {
    if (as == null) {
      return ImmutableList.of();
    } else if (as.name() != null) {
      return ImmutableList.of(
          declaration(tokens.span(as.name().getStart(), as.getStop()), as.name(), as.type()));
    } else if (as.namedType() != null) {
      return ImmutableList.of(
          new FieldDeclaration(tokens.span(as.namedType()), null, named(as.namedType())));
    }
    return declarations(as.fields());
  }

  private ImmutableList<FieldDeclaration> declarations(@Nullable FieldsContext fields) {
    if (fields == null) {
      return ImmutableList.of();
    }
    Set<String> names = new HashSet<>();
    for (FieldContext field : fields.field()) {
      if (field.name() != null && !names.add(field.name().getText())) {
        throw Diagnostic.error(
                ErrorCode.DUPLICATE_NAME, "two fields are called `" + field.name().getText() + "`")
            .at(tokens.span(field.name()))
            .fix("give this one another name")
            .toException();
      }
    }
    return fields.field().stream()
        .map(field -> declaration(tokens.span(field), field.name(), field.type()))
        .collect(toImmutableList());
  }

  private FieldDeclaration declaration(
      Span span, @Nullable NameContext name, @Nullable TypeContext type) {
    return new FieldDeclaration(
        span, name == null ? null : name.getText(), type == null ? null : type(type));
  }

  private PigType type(TypeContext type) {
    return type.namedType() != null
        ? named(type.namedType())
        : complex(type.tupleBody(), type.bagBody(), type.mapBody());
  }

  PigType named(NamedTypeContext type) {
    return type.scalar != null
        ? PigType.of(TypeKind.valueOf(type.scalar.getText().toUpperCase(Locale.ROOT)))
        : complex(type.tupleBody(), type.bagBody(), type.mapBody());
  }

  private PigType complex(
      @Nullable TupleBodyContext tuple, @Nullable BagBodyContext bag, MapBodyContext map) {
    if (tuple != null) {
      return PigType.tuple(schema(tuple));
    } else if (bag == null) {
      return map(map);
    }
    return PigType.bag(
        bag.name() == null ? null : bag.name().getText(),
        bag.tupleBody() == null ? null : schema(bag.tupleBody()));
  }

  PigType map(MapBodyContext map) {
    return map.type() == null
        ? PigType.MAP
        : new PigType(
            TypeKind.MAP,
            Schema.of(declaration(tokens.span(map), map.name(), map.type()).toField()));
  }

  private Schema schema(TupleBodyContext tuple) {
    return Schema.of(Lists.transform(declarations(tuple.fields()), FieldDeclaration::toField));
  }
}
