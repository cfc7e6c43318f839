<?xml version="1.0" encoding="UTF-8"?>
<!-- Unpacks over the distribution. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>addition</id>
  <baseDirectory>duroc-${project.version}</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/licenses</directory>
      <outputDirectory>licenses/spark</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>${project.build.directory}/${project.build.finalName}.jar</source>
      <outputDirectory>lib/spark</outputDirectory>
      <destName>spark-runner.jar</destName>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/spark/jars</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>org.apache.hadoop:*</exclude>
        <exclude>org.slf4j:slf4j-api</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
