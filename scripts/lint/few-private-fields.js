// V8 can turn an object into a slow dictionary when a #private field is added after this many others. That happens for good if
// the class's seventh instance is made once the earlier ones have been collected, and loops then take three times as long.
const MOST_FIELDS = 14;

export const fewPrivateFields = {
  create: (context) => ({
    ClassBody({ body }) {
      const parameters = body.find(({ kind }) => kind === 'constructor')?.value.params ?? [];
      const fields = [
        ...parameters.filter(({ type }) => type === 'TSParameterProperty'),
        ...body.filter((member) => member.type === 'PropertyDefinition' && !member.static),
      ];
      for (const node of fields.slice(MOST_FIELDS).filter(({ key }) => key?.type === 'PrivateIdentifier'))
        context.report({ node, message: `Past the first ${MOST_FIELDS} fields, write \`private\` and not #.` });
    },
  }),
};
