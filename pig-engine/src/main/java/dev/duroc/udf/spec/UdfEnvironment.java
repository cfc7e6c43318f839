package dev.duroc.udf.spec;

import com.google.common.collect.ImmutableList;
import dev.duroc.storage.fs.FilePath;
import java.io.Serializable;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Everything that another JVM needs to run a session's user code in its current state. Paths are
 * those of the session's own machine.
 *
 * @param job identifies this run in Hadoop's ids
 * @param classPath jars and folders
 * @param scripts the Python scripts that have run, in order
 * @param files the other local files that the code needs, including the scripts
 * @param serializedContext the contents of UDFContext, serialised
 */
public record UdfEnvironment(
    String job,
    ImmutableList<FilePath> classPath,
    ImmutableList<Script> scripts,
    ImmutableList<FilePath> files,
    String serializedContext,
    Properties clientProperties)
    implements Serializable {

  /** A script as REGISTER named it, and its file unless it is in a jar. */
  public record Script(String written, @Nullable FilePath file) implements Serializable {}
}
