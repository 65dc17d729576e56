<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.hpcsite</groupId>
    <artifactId>hpc-member-parent</artifactId>
    <version>1</version>
    <relativePath/>
  </parent>
  <groupId>org.example</groupId>
  <artifactId>member</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.example</groupId>
      <artifactId>gauge</artifactId>
      <version>${gauge.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
