import create from 'wasm:decoder';
import { serve } from './serve.ts';

serve(create);
