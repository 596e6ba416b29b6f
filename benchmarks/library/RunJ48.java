import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** For each ARFF file: J48's tree, then its class probabilities for each training row. */
public class RunJ48 {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Instances table = DataSource.read(file);
            table.setClassIndex(table.numAttributes() - 1);
            J48 model = new J48();
            model.setOptions(table.relationName().split(" "));
            model.buildClassifier(table);
            double[][] chances = new double[table.numInstances()][];
            for (int row = 0; row < chances.length; row++) {
                chances[row] = model.distributionForInstance(table.instance(row));
            }
            System.out.println(model.toString().split("\n-+\n|\nNumber of Leaves")[1].strip());
            System.out.println("@" + Arrays.deepToString(chances) + "@");
        }
    }
}
