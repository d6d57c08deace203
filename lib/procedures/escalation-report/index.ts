export { writeReportWithModel } from "./write-report";
