package dev.duroc.udf.spec;

import com.google.common.collect.ImmutableList;
import dev.duroc.storage.fs.FilePath;
import java.io.Serializable;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * All that another JVM needs to run the code of a session as it stands. Paths are as the session's
 * own machine has them.
 *
 * @param job what tells this run from all others in Hadoop's ids
 * @param classPath jars and folders
 * @param scripts the Python scripts that have run, in order
 * @param files the other local files that the code needs, and the scripts among them
 * @param notes what is in UDFContext
 */
public record UdfEnvironment(
    String job,
    ImmutableList<FilePath> classPath,
    ImmutableList<Script> scripts,
    ImmutableList<FilePath> files,
    String notes,
    Properties clientProperties)
    implements Serializable {

  /** A script as REGISTER named it, and its file unless it is in a jar. */
  public record Script(String written, @Nullable FilePath file) implements Serializable {}
}
