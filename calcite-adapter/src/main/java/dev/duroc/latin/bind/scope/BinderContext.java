package dev.duroc.latin.bind.scope;

import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.extension.UserCodeResolver;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** What binding asks of its session. Left to the defaults, there are no files and no settings. */
public interface BinderContext {
  /** The URI that relative paths start from at the moment. */
  URI directory();

  /** The {@code .pig_schema} that lies beside the files of a LOAD. */
  default Optional<Source> schemaFile(FileLocation files) {
    return Optional.empty();
  }

  /** Finds the functions, loaders and storers that Duroc does not hold itself. */
  default UserCodeResolver userCode() {
    return UserCodeResolver.NONE;
  }

  /** Rows that SQL has planned. Unlike the plan's, the names of their columns may repeat. */
  record SqlRows(RelNode plan, List<String> names) {}

  default SqlRows query(Span text) {
    throw Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "there are no tables here")
        .at(text)
        .toException();
  }

  /** All the rows of a table or a view. */
  default SqlRows table(String name, Span mention) {
    return query(mention);
  }

  /** What SET has given a key. */
  default Optional<String> setting(String key) {
    return Optional.empty();
  }

  /** Is told of what binds here and would not in Pig. Only a check of the script cares. */
  default void notInPig(Diagnostic warning) {}
}
