// A long run: npm run fuzz -- [cases] [first seed]. `npm run fuzz -- 1 SEED` repeats one case.
import { fuzz } from './fuzz.js';

const [count = 200_000, first = 0] = process.argv.slice(2).map(Number);
const { outcomes, faults } = await fuzz(first, count);
for (const fault of faults) console.log(fault);
console.log(outcomes);
console.log(`${Object.values(outcomes).reduce((a, b) => a + b, 0)} passed, ${faults.length} failed`);
process.exitCode = faults.length > 0 ? 1 : 0;
