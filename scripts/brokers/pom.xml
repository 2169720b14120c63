<!-- Kafka's own jars, for the tests: mvn -f scripts/brokers dependency:copy-dependencies -DoutputDirectory=FOLDER -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>cosm</groupId>
  <artifactId>test-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.1.2</version>
    </dependency>
  </dependencies>
</project>
