const READS_CLOCK = [
  "MemberExpression[object.name=Date][property.name=now]",
  "NewExpression[callee.name=Date][arguments.length=0]",
].join();

const noClock = {
  create: (context) => ({
    [READS_CLOCK]: (node) =>
      context.report({ node, message: "The core does not read the clock: take the time as an argument." }),
  }),
};

export default { meta: { name: "signalbox" }, rules: { "no-clock": noClock } };
