import create from 'wasm:executor';
import { serve } from './serve.ts';

serve(create);
