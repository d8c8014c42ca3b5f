# ./assay calibrate examples/tickets, or ./assay run examples/tickets
cases: [cases.yaml]
